"""The parts from which `configs/` builds the systems of the two papers."""
