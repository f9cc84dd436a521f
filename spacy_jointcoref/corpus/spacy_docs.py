"""Documents as spaCy's Docs, and back."""

from itertools import accumulate
from typing import Any

import numpy as np
from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.vocab import Vocab

from ..arrays import follow
from ..text.clusters import (
    SPEAKERS_KEY,
    check_tokens,
    cluster_id,
    read_clusters,
    read_members,
    write_clusters,
)
from .annotated_text import AnnotatedText
from .universal import TAGS

_NAME_KEY = "jointcoref_document"
# Each column's argument of Doc, its attribute, and its value on a whitespace token.
_COLUMNS = {
    "lemma": ("lemmas", "LEMMA", ""),
    "pos": ("pos", "POS", "SPACE"),
    "tag": ("tags", "TAG", "_SP"),
    "morph": ("morphs", "MORPH", ""),
    "dep": ("deps", "DEP", "dep"),
}


def to_doc(document: AnnotatedText, vocab: Vocab, syntax: bool) -> Doc:
    tokens, spaces, positions = _spell_out(document)
    arguments: dict[str, Any] = _syntax(document, len(tokens), positions) if syntax else {}
    # A file with one long sentence, like GUM's three columns, has not marked its sentences.
    if "heads" not in arguments and len(document.sentences()) > 1:
        starts = {0, *(positions[start] for start, _ in document.sentences()[1:])}
        arguments["sent_starts"] = [token in starts for token in range(len(tokens))]
    doc = Doc(vocab, tokens, spaces, **arguments)
    if turns := document.turns():
        spans = [Span(doc, positions[a], positions[b - 1] + 1, name) for a, b, name in turns]
        doc.spans[SPEAKERS_KEY] = SpanGroup(doc, name=SPEAKERS_KEY, spans=spans)
    write_clusters(
        doc,
        [[(positions[a], positions[b - 1] + 1) for a, b in item] for item in document.clusters],
        cluster_attrs=[_attrs(document, place) for place in range(len(document.clusters))],
    )
    store_name(doc, document.name, document.part)
    return doc


def _attrs(document: AnnotatedText, place: int) -> dict[str, Any]:
    attrs: dict[str, Any] = {}
    if document.types:
        attrs["types"] = [document.types.get(mention, "") for mention in document.clusters[place]]
    if place in document.members:
        attrs["members"] = [member + 1 for member in document.members[place]]
    return attrs


def store_name(doc: Doc, name: str, part: int | None) -> None:
    doc.user_data[_NAME_KEY] = {"name": name, "part": part}


def stored_name(doc: Doc) -> str | None:
    """The name that `store_name` stored, with its part."""
    stored = doc.user_data.get(_NAME_KEY)
    return AnnotatedText(stored["name"], [], part=stored["part"]).key if stored else None


def detached(doc: Doc) -> Doc:
    """A copy with a vocabulary of its own, since a Doc is pickled with all of its vocabulary."""
    return next(DocBin(docs=[doc], store_user_data=True).get_docs(Vocab()))


def fill_from_doc(document: AnnotatedText, doc: Doc) -> None:
    check_tokens(doc)
    stored = doc.user_data.get(_NAME_KEY, {})
    words = [token for token in doc if not token.text.isspace()]
    document.name = stored.get("name", document.name)
    document.part, document.has_name = stored.get("part"), bool(stored)
    document.set_words(doc.text, [(word.idx, word.idx + len(word)) for word in words])
    is_word = [False] * len(doc)
    for word in words:
        is_word[word.i] = True
    before = list(accumulate(is_word, initial=0))
    sentence_starts = {0, *(before[token.i] for token in doc if token.is_sent_start)}
    document.sentence_starts = sorted(sentence_starts - {len(words)})
    for span in doc.spans.get(SPEAKERS_KEY, ()):
        document.speakers = document.speakers or [""] * len(words)
        start, end = before[span.start], before[span.end]
        document.speakers[start:end] = [span.label_] * (end - start)
    places = {}
    for count, group in enumerate(read_clusters(doc), 1):
        mentions = [(before[span.start], before[span.end]) for span in group]
        if cluster := sorted({(start, end) for start, end in mentions if start < end}):
            places[cluster_id(group, count)] = len(document.clusters)
            document.clusters.append(cluster)
        if len(types := group.attrs.get("types", ())) == len(mentions):
            document.types.update(item for item in zip(mentions, types, strict=True) if item[1])
    document.members = {
        places[plural]: [places[member] for member in members]
        for plural, members in read_members(doc).items()
        if places.keys() >= {plural, *members}
    }
    for column, (_, attribute, _) in _COLUMNS.items():
        if words and doc.has_annotation(attribute):
            read = "morph" if column == "morph" else f"{column}_"
            document.columns[column] = [str(getattr(word, read)) for word in words]
    if "dep" in document.columns:
        for word in words:
            head = next((above for above in word.ancestors if is_word[above.i]), word)
            document.heads.append(before[head.i])


def _spell_out(document: AnnotatedText) -> tuple[list[str], list[bool], list[int]]:
    """Tokens as spaCy has them, whitespace included, and the position of each word among them."""
    tokens = [document.indent] if document.indent else []
    spaces = [False] * len(tokens)
    positions = []
    for form, space in zip(*document.surface(), strict=True):
        positions.append(len(tokens))
        tokens.append(form)
        spaces.append(space.startswith(" "))
        if rest := space.removeprefix(" "):
            tokens.append(rest)
            spaces.append(False)
    return tokens, spaces, positions


def _syntax(document: AnnotatedText, length: int, positions: list[int]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    has_trees = _has_one_tree_a_sentence(document)
    for column, values in document.columns.items():
        if column == "pos" and not TAGS.issuperset(filter(None, values)):
            continue
        if column == "dep" and not has_trees:
            continue
        argument, _, on_whitespace = _COLUMNS[column]
        arguments[argument] = [on_whitespace] * length
        for position, value in zip(positions, values, strict=True):
            is_malformed = column == "morph" and any(x.count("=") != 1 for x in value.split("|"))
            arguments[argument][position] = "" if is_malformed else value
    if "deps" in arguments:
        # Whitespace hangs from the word before it, or at the very start from the word after.
        arguments["heads"] = [token - 1 if token else 1 for token in range(length)]
        for position, head in zip(positions, document.heads, strict=True):
            arguments["heads"][position] = positions[head]
    return arguments


def _has_one_tree_a_sentence(document: AnnotatedText) -> bool:
    """spaCy reads sentences off the trees, and never returns from a cycle of heads."""
    heads = document.heads
    if not heads or not all(document.columns.get("dep", [""])):
        return False
    roots = follow(np.array(heads)).tolist()
    return all(
        start <= (root := roots[start]) < end
        and heads[root] == root
        and {*roots[start:end]} == {root}
        for start, end in document.sentences()
    )
