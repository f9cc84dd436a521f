"""What fixes the meaning of an encoder's weights, and how the user wants it run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CPU = "CPUExecutionProvider"
_MENTION = """
    form kind case reflexive possessive coordinated determiner found_by shares_head length head_tag
    dependency role outer_role verb_wants later_clause mood clause_dep embedding vocative
    has_compound has_preposition has_clause has_apposition type animacy number supersense
    entity_type entity_overlap name_shape voice speech_part place_in_sentence place_in_text
    opens_block head_before head_after text_before text_after name_before name_after next_form
"""
_PAIR = """
    sentence_distance mention_distance word_distance block_distance subjects_between
    rivals_between same_heads_between gender_match number_match animacy_match type_match
    count_match title_match party_match possessor_match string_match modifiers complements
    shared_word name_match meaning describes_name nesting binding parallelism turn_taking
    speech_link turn_parity
"""


@dataclass(frozen=True)
class Runtime:
    """The user's settings. They change no result, and are not saved with the weights."""

    folder: Path | None = None
    threads: int = 1
    providers: Sequence[str] = (CPU,)


@dataclass(frozen=True)
class EncoderSettings:
    repository: str = "FacebookAI/roberta-base"
    revision: str = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
    digest: str = "ef0185e2aae6e06c 847bbeab6174d66a 5bde1d28afb363d0"
    """The start of the SHA-256 of each of the pretrained encoder's files."""
    is_small: bool = False
    """Whether all its layers are trained, come with the model and run in numpy."""
    layers: int = 10
    trained_layers: int = 6
    """The last so many layers show the head their attention. A large encoder changes only these."""
    rank: int = 16
    width: int = 192
    window: int = 400
    context: int = 0
    """In word pieces, as is the window: how much of the text before a window is read again."""
    suggestions: int = 8
    mention_features: Sequence[str] = tuple(_MENTION.split())
    pair_features: Sequence[str] = tuple(_PAIR.split())
