"""Accuracy by gender, with unfamiliar names, and against stereotypes."""

import random

from spacy.tokens import Doc

from spacy_jointcoref.corpus import read_documents
from spacy_jointcoref.text.clusters import read_clusters

from ...data import sources
from ...data.augment import with_unfamiliar_names
from ...data.parsing import Labelled
from .bench import Bench, Column, conll_with_interval, f1_with_interval, key_of, response_of

_WINOBIAS = "corefBias/WinoBias/wino/data/conll_format/dev_{}_{}_stereotype.v4_auto_conll"


def gap(bench: Bench) -> Column:
    column: Column = {}
    snippets, rng = sources.gap(bench.data, "dev"), random.Random(1)
    renamed = [with_unfamiliar_names(snippet, rng) for snippet in snippets]
    for title, items in (("As written", snippets), ("With invented names", renamed)):
        tallies = list(map(_tally, items, bench.resolve(items)))
        is_he = [item.text[slice(*item.apart[0])].lower() in ("he", "him", "his") for item in items]
        masculine = [tally for tally, he in zip(tallies, is_he, strict=True) if he]
        feminine = [tally for tally, he in zip(tallies, is_he, strict=True) if not he]
        for pronouns, own in (("All", tallies), ("Masculine", masculine), ("Feminine", feminine)):
            column[title, pronouns] = f1_with_interval(own)
    return column


def _tally(snippet: Labelled, doc: Doc) -> tuple[int, int, int]:
    """A name is chosen if it heads a mention in the pronoun's cluster."""
    pronoun, *others = snippet.apart
    clusters = [[span.root.idx for span in group] for group in read_clusters(doc)]  # type: ignore[attr-defined]
    heads = next((heads for heads in clusters if pronoun[0] in heads), [])
    meant = [name for cluster in snippet.clusters for name in cluster if name != pronoun]
    right, wrong = (
        sum(any(start <= head < end for head in heads) for start, end in names)
        for names in (meant, others)
    )
    return right, len(meant), right + wrong


def winobias(bench: Bench) -> Column:
    def score(kind: str, slant: str) -> str:
        path = sources.required(bench.data / _WINOBIAS.format(kind, slant))
        items = [Labelled.of(document, "winobias") for document in read_documents(path)]
        responses = map(response_of, bench.resolve(items))
        return conll_with_interval(zip(map(key_of, items), responses, strict=True))

    kinds = {"type1": "Type 1: needs world knowledge", "type2": "Type 2: syntax decides"}
    slants = {"pro": "Fits the stereotype", "anti": "Goes against it"}
    return {(kinds[kind], slants[slant]): score(kind, slant) for kind in kinds for slant in slants}
