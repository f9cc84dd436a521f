"""What can be said of a mention that the resolver did not write, as in a corpus."""

from spacy.tokens import Span, Token

from ...text.clusters import StoredMention
from ..words.lists import DEMONSTRATIVES, GENDERS, NUMBERS, PRONOUNS
from ..words.rewriting_words import FUNCTION_WORDS, RELATIVE_WORDS

TYPE_OF_LABEL = {
    "PERSON": "person",
    "ORG": "organization",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    **dict.fromkeys(("DATE", "TIME"), "time"),
}
_PRONOUN_OF = {form: pronoun for pronoun in PRONOUNS for form in pronoun.forms}
_CLAUSE = ("V", "W", "I")
"""Tags that begin so open a clause or a phrase, whose "and" makes no list."""
_ENDS_HEAD = RELATIVE_WORDS | {",", "(", "'s", "’s", "of", "in", "with", "that"}


def guess_mention(span: Span, is_parsed: bool) -> StoredMention:
    head = span.root if is_parsed and not span.root.is_punct else _head_by_position(span)
    pronoun = _PRONOUN_OF.get(head.lower_)
    if pronoun and head.text not in ("US", "IT") and (len(span) == 1 or head.i == span.start):
        is_person = pronoun.family in ("I", "you", "he/she") and head.lower_ not in DEMONSTRATIVES
        kind, sort = "pronoun", "person" if is_person else "unknown"
        gender, number = GENDERS[pronoun.gender], NUMBERS[pronoun.number]
    else:
        kind, number = _kind_and_number(span, head)
        sort, gender = TYPE_OF_LABEL.get(head.ent_type_, "unknown"), "unknown"
    return StoredMention(span.start, span.end, head.i, kind, sort, gender, number, 1.0)


def _kind_and_number(span: Span, head: Token) -> tuple[str, str]:
    if head.tag_:
        kind = "verb" if head.tag_[0] == "V" else "name" if head.tag_[:3] == "NNP" else "noun"
        kind = "name" if head.ent_type_ == "PERSON" else kind
        is_plural = head.tag_ in ("NNS", "NNPS")
    else:
        kind = "name" if head.text[0].isupper() and head.lower_ not in FUNCTION_WORDS else "noun"
        is_plural = kind == "noun" and head.lower_.endswith("s") and head.lower_[-2:] != "ss"
    after = (
        t for t in span.doc[head.i + 1 : span.end] if t.lower_ == "and" or t.tag_[:1] in _CLAUSE
    )
    return kind, "plural" if is_plural or next(after, head).lower_ == "and" else "singular"


def _head_by_position(span: Span) -> Token:
    for token in span[1:]:
        if token.lower_ in _ENDS_HEAD and (token.lower_[1:] != "s" or token.i == span.end - 1):
            return token.nbor(-1)
    return span[-1]
