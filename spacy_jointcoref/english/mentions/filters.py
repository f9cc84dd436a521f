"""Named filters that drop phrases which name nothing (Song et al. 2012, section 2.1)."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from spacy.tokens import Span

from ...arrays import Bools, gather, running_count
from ...text.tokens import Tokens
from ..words import lists as words
from ..words.labels import DEP, ENTITY, TAG
from .phrases import Phrases

Filter = Callable[[Tokens, Phrases], Bools]
SpanFilter = TypeVar("SpanFilter", bound=Callable[[Span], bool])


def mention_filter(name: str) -> Callable[[SpanFilter], SpanFilter]:
    """Registers a function that says of a `Span` whether to drop it, for the `filters` setting."""

    def register(drops: SpanFilter) -> SpanFilter:
        FILTERS[name] = lambda tokens, phrases: np.array(
            [bool(drops(span)) for span in phrases.spans(tokens)], dtype=bool
        )
        return drops

    return register


def stop_words(tokens: Tokens, phrases: Phrases) -> Bools:
    """Fillers such as "uh", question words, and marks or emoji that were tagged as nouns."""
    head = tokens.word[phrases.head]
    spelled = tokens.look_up(head, lambda word: any(map(str.isalnum, word)), bool)
    return (tokens.among(head, words.STOP_WORDS) | ~spelled) & (phrases.end - phrases.start == 1)


def urls(tokens: Tokens, phrases: Phrases) -> Bools:
    """Web addresses, link targets and code."""
    return (
        tokens.opaque[phrases.head] | tokens.opaque[phrases.start] | tokens.opaque[phrases.end - 1]
    )


def numbers(tokens: Tokens, phrases: Phrases) -> Bools:
    """Amounts such as "$9,000" and "12%". Years and "the two" are kept."""
    amount = ENTITY.among(tokens.ent_type, "MONEY PERCENT QUANTITY CARDINAL ORDINAL")
    year = tokens.look_up(tokens.word, lambda word: len(word) == 4 and word.isdigit(), bool)
    figure = TAG.among(tokens.tag, "CD $") & (tokens.ent_type != ENTITY["DATE"])
    other_words = running_count(~((amount | figure) & ~year) & (tokens.tag != TAG["$"]))
    return other_words[phrases.end] == other_words[phrases.start]


def pleonastic_it(tokens: Tokens, phrases: Phrases) -> Bools:
    """Only the sure patterns. The model weighs the doubtful ones."""
    head, lemma, dep = phrases.head, tokens.lemma, tokens.dep
    verb = tokens.head[head]
    complement = tokens.child(DEP.among(dep, "acomp attr oprd"))[verb]
    predicate = np.where(complement >= 0, complement, verb)
    has_that = tokens.child((dep == DEP["mark"]) & tokens.among(lemma, ("that", "whether", "if")))
    that_clause = tokens.child((dep == DEP["ccomp"]) & (has_that >= 0))
    has_to = tokens.child(tokens.tag == TAG["TO"]) >= 0
    infinitive = tokens.child(DEP.among(dep, "xcomp advcl relcl ccomp") & has_to)
    with_that = (that_clause[verb] > verb) | (that_clause[predicate] > verb)
    with_infinitive = (infinitive[verb] > verb) | (infinitive[predicate] > verb)
    said = tokens.word[predicate]
    extraposed = tokens.among(said, words.EXTRAPOSING_WORDS) & (
        with_that | (with_infinitive & ~tokens.among(said, words.NOT_WITH_INFINITIVE))
    )
    raised = tokens.among(lemma[verb], words.RAISING_VERBS) & with_that
    begun = gather(lemma, tokens.child(dep == DEP["xcomp"])[verb])
    weather = tokens.among(lemma[verb], words.WEATHER_WORDS) | tokens.among(
        begun, words.WEATHER_WORDS
    )
    weather |= tokens.among(said, words.AMBIENT_WORDS)
    subject = tokens.among(tokens.word[head], ("it",)) & DEP.among(dep[head], "nsubj nsubjpass")
    return subject & (extraposed | raised | weather)


FILTERS: dict[str, Filter] = {f.__name__: f for f in (stop_words, urls, numbers, pleonastic_it)}
DEFAULT_FILTERS = tuple(FILTERS)
