"""Trains an encoder. Only these modules import torch."""
