"""Docs whose clusters are marked in their text."""

import re

import pytest

from spacy_jointcoref.english.mentions.guesses import guess_mention
from spacy_jointcoref.text.clusters import write_clusters
from spacy_jointcoref.text.prepare import prepare

_MARK = re.compile(r"\{|\|(\w)(?::([\d.]+))?\}")


def _read_marks(marked):
    text, opened, clusters, position = "", [], {}, 0
    for mark in _MARK.finditer(marked):
        text += marked[position : mark.start()]
        position = mark.end()
        if mark[0] == "{":
            opened.append(len(text))
        else:
            clusters.setdefault(mark[1], []).append((opened.pop(), len(text), float(mark[2] or 1)))
    return text + marked[position:], sorted(map(sorted, clusters.values()))


@pytest.fixture(scope="session")
def annotate(base):
    """Makes a Doc from "{Ann|a} said {she|a:0.9} left", so that no test depends on the weights."""

    def make(marked, parse=True, **info):
        text, groups = _read_marks(marked)
        doc = base(prepare(base.make_doc(text))) if parse else base.make_doc(text)
        clusters, attrs, singletons, alone = [], [], [], []
        for group in groups:
            spans = [doc.char_span(start, end) for start, end, _ in group]
            described = [guess_mention(span, parse) for span in spans]
            stored = [
                [r.head - r.start, r.kind, r.type, r.gender, r.number, confidence]
                for r, (_, _, confidence) in zip(described, group, strict=True)
            ]
            ranges = [(span.start, span.end) for span in spans]
            if len(group) == 1:
                singletons += ranges
                alone += stored
            else:
                clusters.append(ranges)
                attrs.append({"mentions": stored})
        info = {"min_confidence": 0.5, "mentions": alone, **info}
        write_clusters(doc, clusters, cluster_attrs=attrs, singletons=singletons, **info)
        return doc

    return make
