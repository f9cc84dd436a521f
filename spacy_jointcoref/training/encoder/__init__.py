"""Trains the accurate model's encoder. Only these modules import torch."""
