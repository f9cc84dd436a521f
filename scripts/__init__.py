"""Commands of `project.yml`. None of this is needed at run time."""

import sys

from .extras import name_missing_extra

# A command fails on a missing library while it is imported, before it can catch anything.
sys.excepthook = name_missing_extra
