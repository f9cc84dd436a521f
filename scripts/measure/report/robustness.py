"""What messy typography and great length cost, on LitBank."""

import random
import re
import textwrap
from dataclasses import replace
from itertools import accumulate

from spacy.tokens import Doc

from ...data.parsing import Labelled, load_base
from .bench import Bench, Column, conll, key_of, response_of

_ITALIC_SHARE = 0.01
# One changed parse can split a novel's hero, so one draw of italics says little.
_DRAWS = 3


def litbank(bench: Bench) -> Column:
    clean, rng = bench.litbank, random.Random(0)
    messy, joined = [as_an_old_ebook(item, rng) for item in clean * _DRAWS], [as_one_text(clean)]
    preparing = load_base("en_core_web_sm")
    preparing.add_pipe("joint_coref_prepare", first=True)

    def prepared(items: list[Labelled]) -> list[Doc]:
        return list(bench.resolver().pipe(preparing(item.text) for item in items))

    return {
        (title,): f"{conll(zip(map(key_of, items), map(response_of, docs), strict=True)):.1f}"
        for title, items, docs in (
            ("Wrapped, CRLF, other quotes, italics", messy, bench.resolve(messy)),
            ("The same, with `joint_coref_prepare`", messy, prepared(messy)),
            ("Ten novels joined into one text", joined, bench.resolve(joined)),
        )
    }


def as_an_old_ebook(item: Labelled, rng: random.Random) -> Labelled:
    """Wrapped at 70 with CRLF, straight quotes for curly and the reverse, and words in italics."""
    text = item.text
    pieces = list(text.translate(str.maketrans("“”‘’", "\"\"''")))
    for number, quote in enumerate(re.finditer('"', text)):
        pieces[quote.start()] = "“”"[number % 2]
    lines = textwrap.wrap(text, 70, break_long_words=False, break_on_hyphens=False)
    for line_end in list(accumulate(len(line) + 1 for line in lines))[:-1]:
        if pieces[line_end - 1] == " ":
            pieces[line_end - 1] = "\r\n"
    before, after = [""] * len(text), [""] * len(text)
    for word in re.finditer(r"(?<= )[A-Za-z]+(?=[ ,.;])", text):
        if rng.random() < _ITALIC_SHARE:
            before[word.start()] = after[word.end() - 1] = "_"
    marked = list(map("".join, zip(before, pieces, after, strict=True)))
    at = list(accumulate(map(len, marked), initial=0))
    clusters = [
        [(at[start] + len(before[start]), at[end] - len(after[end - 1])) for start, end in cluster]
        for cluster in item.clusters
    ]
    return replace(item, text="".join(marked), clusters=clusters)


def as_one_text(items: list[Labelled]) -> Labelled:
    starts = accumulate((len(item.text) + 2 for item in items), initial=0)
    clusters = [
        [(start + shift, end + shift) for start, end in cluster]
        for item, shift in zip(items, starts, strict=False)
        for cluster in item.clusters
    ]
    return replace(items[0], text="\n\n".join(item.text for item in items), clusters=clusters)
