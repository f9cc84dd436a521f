"""Accuracy by gender, with unfamiliar names, and against stereotypes."""

import random

from spacy.tokens import Doc

from spacy_jointcoref.clusters import read_clusters
from spacy_jointcoref.corpus import read_documents

from .. import sources
from ..augment import with_unfamiliar_names
from ..command import markdown_table
from ..parsing import Labelled
from .bench import Bench, conll_with_interval, f1_with_interval, key_of, response_of

_WINOBIAS = "corefBias/WinoBias/wino/data/conll_format/dev_{}_{}_stereotype.v4_auto_conll"


def gap(bench: Bench) -> str:
    snippets, rng, rows = sources.gap(bench.data, "dev"), random.Random(1), []
    renamed = [with_unfamiliar_names(snippet, rng) for snippet in snippets]
    for title, items in (("As written", snippets), ("With invented names", renamed)):
        tallies = list(map(_tally, items, bench.resolve(items)))
        is_he = [item.text[slice(*item.apart[0])].lower() in ("he", "him", "his") for item in items]
        masculine = [tally for tally, he in zip(tallies, is_he, strict=True) if he]
        feminine = [tally for tally, he in zip(tallies, is_he, strict=True) if not he]
        rows.append((title, *map(f1_with_interval, (tallies, masculine, feminine))))
    return markdown_table(("GAP, F1", "All", "Masculine", "Feminine"), rows)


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


def winobias(bench: Bench) -> str:
    def score(kind: str, slant: str) -> str:
        path = sources.required(bench.data / _WINOBIAS.format(kind, slant))
        items = [Labelled.of(document, "winobias") for document in read_documents(path)]
        responses = map(response_of, bench.resolve(items))
        return conll_with_interval(zip(map(key_of, items), responses, strict=True))

    kinds = {"type1": "Type 1: needs world knowledge", "type2": "Type 2: syntax decides"}
    rows = [(title, score(kind, "pro"), score(kind, "anti")) for kind, title in kinds.items()]
    return markdown_table(("WinoBias, CoNLL F1", "Stereotyped", "Against the stereotype"), rows)
