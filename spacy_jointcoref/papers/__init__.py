"""The parts of the systems of the two papers. They load only when a config or a model names one."""
