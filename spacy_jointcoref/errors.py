"""The plugin's exceptions. Every message names the cause and the cure."""


class CorefError(ValueError):
    """Input or a setting that the plugin cannot use."""


class ModelError(CorefError):
    """A model that is damaged, too new, or does not match its features."""


class ConstraintError(CorefError):
    """Links that contradict each other, or that the decoder cannot honour."""


class UsageError(CorefError):
    """Options that contradict each other."""


class FormatError(CorefError):
    """A file that cannot be read, or cannot be written in the format asked for."""


class NotEnglishWarning(UserWarning):
    """A text does not look English, so its pronouns are left unresolved."""


class SolverError(RuntimeError):
    """HiGHS, the solver behind the decoder `ilp`, failed."""


def counted(number: int, noun: str = "document") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
