"""The `._.` attributes. They are getters over `doc.spans`, so they survive `DocBin`."""

from typing import Any

from spacy.tokens import Doc, Span, Token


def _resolved(text: Doc | Span) -> str:
    from ..results.resolved import resolve_text

    return resolve_text(text).text


def _entities(doc: Doc) -> Any:
    from ..results.entity import find_entities

    return find_entities(doc)


def _entity(words: Token | Span) -> Any:
    from ..results.entity import entity_of

    return entity_of(words)


def _speaker(words: Token | Span) -> str | None:
    from ..results.speakers import speaker_of

    return speaker_of(words)


def _quotations(doc: Doc) -> Any:
    from ..results.quotations import find_quotations

    return find_quotations(doc)


for _name, _getter, _owners in (
    ("coref_resolved", _resolved, (Doc, Span)),
    ("coref_entities", _entities, (Doc,)),
    ("coref_entity", _entity, (Token, Span)),
    ("coref_quotations", _quotations, (Doc,)),
    ("coref_speaker", _speaker, (Token, Span)),
):
    for _owner in _owners:
        _owner.set_extension(_name, getter=_getter, force=True)  # type: ignore[arg-type]
