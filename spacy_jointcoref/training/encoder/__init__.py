"""Trains the encoders. Only these modules import torch."""
