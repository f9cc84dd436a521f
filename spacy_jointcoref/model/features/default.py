"""The versions of the default features."""

from dataclasses import replace

from .space import FeatureSet

_MENTION = """
    form kind case reflexive possessive coordinated determiner found_by shares_head length
    head_word head_tag first_word last_tag
    previous_word previous_tag next_word next_tag
    dependency role outer_role preposition governor governor_tag governor_supersense verb_wants
    governor_animate_share predicate later_clause mood clause_dep clause_depth embedding vocative
    has_adjective has_compound has_preposition has_clause has_apposition
    type animacy number supersense noun_class animate_share plural_share
    entity_type entity_overlap name_shape voice speech_part
    place_in_sentence place_in_text sentence_length opens_block block_length question
    head_before head_after text_before text_after name_before name_after family_before next_form
"""
_PAIR = """
    sentence_distance mention_distance word_distance block_distance subjects_between
    rivals_between same_heads_between gender_match number_match animacy_match type_match
    count_match title_match party_match possessor_match tense_match string_match modifiers
    complements shared_word name_match meaning describes_name nesting binding parallelism
    seen_with_verb turn_taking speech_link turn_parity
"""
_CONJUNCTIONS = (
    "j.form & i.form",
    "j.form & i.form & string_match",
    "j.kind & i.form & sentence_distance",
    "j.role & i.form & i.role",
    "i.form & i.case & binding",
    "i.family & j.kind & rivals_between",
    "i.family & j.supersense",
    "i.family & j.kind & j.animate_share",
    "i.form & j.kind & number_match",
    "i.form & j.kind & animacy_match",
    "i.form & j.kind & gender_match",
    "i.form & j.type & j.kind",
    "j.family & i.family & turn_taking & party_match",
    "i.form & modifiers & complements",
    "i.form & j.kind & meaning",
    "j.type & i.type & name_match",
    "j.entity_type & i.form & describes_name",
)
_ENTITY = """
    entity_size followers entity_sentence_distance entity_mention_distance is_latest
    entity_first_form entity_last_subject entity_gender entity_number entity_animacy
    entity_pronoun entity_kind entity_name entity_title entity_party entity_string
    entity_binding entity_speech same_possessor entity_said_i entity_called_you i.form j.form
"""

FIRST_FEATURES = FeatureSet(
    mention=tuple(_MENTION.split()),
    pair=tuple(_PAIR.split()),
    conjunction=_CONJUNCTIONS,
    entity=tuple(_ENTITY.split()),
)
DEFAULT_FEATURES = replace(
    FIRST_FEATURES,
    mention=(*FIRST_FEATURES.mention, "name_uses"),
    pair=(
        *FIRST_FEATURES.pair,
        "person_match",
        "cast_gender_clash",
        "noun_similarity",
        "context_similarity",
    ),
    entity=(*FIRST_FEATURES.entity, "entity_person"),
    min_documents=15,
)
