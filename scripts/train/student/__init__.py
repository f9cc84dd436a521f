"""Teaches the small encoder from the large one. All but `lessons` import torch."""
