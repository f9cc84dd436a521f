"""The page that shows clusters, explains them, and lets a user correct them."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..corpus.spacy_docs import stored_name
from ..english.words.rewriting_words import THIRD_PERSON
from ..errors import CorefError
from ..results.entity import find_entities
from ..results.index import Index, index_of
from ..text.clusters import SPEAKERS_KEY
from .explanations import extent_of, pack_explanations
from .key import Extent, find_faults
from .page import build_page

_PARTS = "history corrections saves explanations frame sheet modes editor"
_SCRIPTS = [f"{part}.js" for part in _PARTS.split()]

_Facts = dict[str, Any]


def render_html(
    docs: Doc | Iterable[Doc], *, resolver: Any = None, key: Doc | Iterable[Doc] | None = None
) -> str:
    """A page that shows each Doc's entities, on which they can be corrected and saved.

    Args:
        resolver: `nlp.get_pipe("joint_coref")`, to show why each link was made.
        key: The same texts with the right clusters, to mark missed, wrong and spurious links.
    """
    shown = _as_docs(docs, "docs")
    keys: list[Doc] | list[None] = [None] * len(shown) if key is None else _as_docs(key, "key")
    if len(keys) != len(shown):
        raise CorefError(f"There are {len(shown)} Docs and {len(keys)} keys. Give one key a Doc.")
    if resolver is not None and not hasattr(resolver, "explain_all"):
        raise CorefError(
            f'A {type(resolver).__name__} is no resolver. Pass nlp.get_pipe("joint_coref").'
        )
    documents = [
        _describe(doc, stored_name(doc) or f"document_{number}", resolver, gold)
        for number, (doc, gold) in enumerate(zip(shown, keys, strict=True), 1)
    ]
    return build_page("Coreference", documents, style="editor.css", scripts=_SCRIPTS)


def _as_docs(docs: Doc | Iterable[Doc], argument: str) -> list[Doc]:
    is_one = isinstance(docs, Doc | Span | str) or not isinstance(docs, Iterable)
    listed: list[Any] = [docs] if is_one else list(docs)
    for item in listed:
        if not isinstance(item, Doc):
            raise CorefError(
                f"render_html takes a Doc or several as `{argument}`, not {type(item).__name__}. "
                "Pass nlp(text)."
            )
    return listed


def _describe(doc: Doc, name: str, resolver: Any, key: Doc | None) -> _Facts:
    # First, since resolving a long Doc again needs the most memory.
    packed, links = _explained(resolver.explain_all(doc)) if resolver is not None else (None, [])
    index = index_of(doc, thorough=True)
    mentions = _mentions(index)
    for extent, antecedent, is_pronoun in links:
        # A Doc does not list the pronouns that are linked to nothing.
        if extent in mentions or is_pronoun:
            mentions.setdefault(extent, {"traits": "pronoun"})["antecedent"] = antecedent
    entities = find_entities(doc, singletons=True)
    document = {
        "id": name,
        "fields": _other_columns(doc, name),
        "text": index.text,
        "words": [(word.idx, word.idx + len(word)) for word in doc if not word.is_space],
        "names": {entity.id: entity.name for entity in entities if entity.id is not None},
        "hasKey": key is not None,
        "explanations": packed,
    }
    if turns := filter_spans(doc.spans.get(SPEAKERS_KEY, ())):
        document["turns"] = [{"speaker": turn.label_, "text": turn.text} for turn in turns]
    if key is not None:
        # The key's mentions that the Doc lacks are added too.
        for extent, (fault, earlier) in find_faults(doc, key).items():
            mentions.setdefault(extent, {}).update(fault=fault, keyAntecedent=earlier)
    return document | {"mentions": [{"at": at, **facts} for at, facts in mentions.items()]}


def _other_columns(doc: Doc, name: str) -> dict[str, str]:
    """Those of a table's row, which `annotate` keeps on the Doc."""
    fields = doc.user_data.get("fields")
    cells = fields.items() if isinstance(fields, dict) else ()
    shown = {str(n): str(cell) for n, cell in cells if not isinstance(cell, list | dict | None)}
    return {column: cell for column, cell in shown.items() if cell not in ("", name)}


def _mentions(index: Index) -> dict[Extent, _Facts]:
    """A span that a corpus has in two clusters is drawn in the first."""
    mentions: dict[Extent, _Facts] = {}
    for mention in index.mentions:
        traits = (mention.kind, mention.type, mention.gender, mention.number)
        facts: _Facts = {"traits": " ".join(trait for trait in traits if trait != "unknown")}
        if mention.cluster.id is not None:
            facts |= {"entity": mention.cluster.id, "confidence": round(mention.confidence, 3)}
        start, end = index.characters(mention.start, mention.end)
        if index.text[start:end].lower() in THIRD_PERSON:
            facts["passesOnDoubt"] = True
        mentions.setdefault((start, end), facts)
    return mentions


def _explained(explanations: list[Any]) -> tuple[str, list[tuple[Any, Extent | None, bool]]]:
    """Packed; and each mention with its antecedent, and whether it is a pronoun."""
    packed, links = pack_explanations(explanations), []
    for each in explanations:
        is_pronoun = len(each.mention) == 1 and each.mention[0].tag_.startswith("PRP")
        links.append((extent_of(each.mention), extent_of(each.antecedent), is_pronoun))
    return packed, links
