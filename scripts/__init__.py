"""Commands of `project.yml`. None of this is needed at run time."""
