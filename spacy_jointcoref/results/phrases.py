"""Cuts a mention down to the words that are fit to paste."""

import re

from spacy.tokens import Doc, Token

from ..english.words.defining_words import LEGAL_FORMS, NAMING_VERBS
from ..english.words.lists import ALL_TITLES, HONORIFICS, TITLES
from ..english.words.personal_names import NAME_PARTICLES
from ..english.words.rewriting_words import (
    FUNCTION_WORDS,
    INDEFINITE_ARTICLES,
    NAMED_WITH_OF,
    RELATIVE_WORDS,
)
from ..english.words.speech_words import ENDEARMENTS
from .grammar import is_coordinated, plain, starts_sentence
from .index import Index, Mention

_ASIDES = frozenset(("relcl", "acl", "appos", "advcl", "ccomp", "parataxis", "npadvmod", "dep"))
_TRAILING = ("advmod", "amod", "intj")
_NAME_TAGS = ("NNP", "NNPS")
_LONGEST_WITH_PREPOSITION = 6
_LONGEST_READ = 40
"""Tokens after the head. A longer list of names is no short name."""
_MARKUP = re.compile(r"[*`\[\]\"“”]|~~|(?<![^\W_])_+|_+(?![^\W_])|(?<!\S)[#>]+(?!\S)")
# The marks of a placeholder stand as non-characters while markup is removed.
_SHIELD = str.maketrans("[]_>", "\ufdd0\ufdd1\ufdd2\ufdd3")
_UNSHIELD = {hidden: mark for mark, hidden in _SHIELD.items()}
_NEVER_LAST = frozenset(
    "a an and or of the to in for with & mr mr. mrs mrs. ms ms. dr dr. st st. messrs".split()
)


def core_tokens(doc: Doc, mention: Mention, index: Index) -> tuple[list[Token], bool]:
    """The mention without clauses, appositions or a final 's, and whether that is a name."""
    head = doc[mention.head]
    first = max(mention.start, mention.head - _LONGEST_READ)
    tokens = list(doc[first : min(mention.end, mention.head + _LONGEST_READ)])
    is_name = mention.kind == "name"
    if not index.is_parsed:
        return _whole(_tidy(_until_aside(tokens, head), head), index), is_name
    is_list = mention.number == "plural" and is_coordinated(head, tokens)
    if not is_name and not is_list and (name := _given_name(head, tokens[-1].i)):
        head, is_name = name, True
        tokens = [token for token in tokens if name.left_edge.i <= token.i <= name.right_edge.i]
    person = None if is_list else index.personal_name_at(head.i)
    if person and not (_is_hyphenated(doc[person[1] - 1]) or _is_cut(doc[person[0]], mention)):
        return _as_called(list(doc[slice(*person)]), head), True
    kept = _without_asides(tokens, head, is_name, is_list)
    if not is_list:
        kept = _until_aside(kept, head)
    if is_name and not is_list and "person" in (mention.type, head.ent_type_.lower()):
        kept = _personal_name(kept, head)
    if is_name and not is_list:
        kept = _without_description(kept, head)
    return _whole(_tidy(kept, head), index), is_name


def owner_tokens(tokens: list[Token], head: Token, index: Index) -> list[Token]:
    """Ends before a preposition, since "the clinic in Leeds's director" reads as Leeds's."""
    if is_coordinated(head, tokens):
        return tokens
    for place, token in enumerate(tokens):
        if token.i > head.i and token.dep_ == "prep" and token.lower_ != "of" and place:
            is_hyphenated = token.nbor(-1).text == "-"
            return tokens if is_hyphenated else _whole(_tidy(tokens[:place], head), index)
    return tokens


def is_well_formed(name: str) -> bool:
    """Whether no bracket is left open, and the name does not break off."""
    words = name.lower().split()
    is_balanced = all(name.count(one) == name.count(other) for one, other in ("()", "[]", "{}"))
    is_cut = words[-1] in _NEVER_LAST and not name.endswith((" A", " OR", " IN"))
    is_cut = is_cut or (name.endswith("-") and name[-2:-1].islower())
    return is_balanced and not is_cut and words[0] not in ("and", "or", "not", "&")


def _whole(tokens: list[Token], index: Index) -> list[Token]:
    """Takes in the rest of a placeholder, the name after a title, and a firm's ", Inc."."""
    doc, positions = tokens[0].doc, {token.i for token in tokens}
    for token in tokens:
        positions.update(index.placeholders.get(token.i, ()))
    last = max(positions)
    after = [token for token in doc[last + 1 : last + 4] if not token.is_space]
    after = after[bool(after) and after[0].text == "." :]
    if doc[last].lower_ in _NEVER_LAST and doc[last].is_title and after and after[0].is_title:
        positions.update(range(last + 1, (index.personal_name_at(after[0].i) or (0, 0))[1]))
        positions.update(range(last + 1, after[0].i + 1))
    elif len(after) > 1 and after[0].text == "," and _is_legal_form(after[1]):
        positions.update(range(last + 1, after[1].i + 1))
    return tokens if len(positions) == len(tokens) else [doc[i] for i in sorted(positions)]


def _is_cut(first: Token, mention: Mention) -> bool:
    """Whether the word before a name belongs to it too: a particle, or a rare given name."""
    if first.i <= mention.start:
        return False
    return first.nbor(-1).lower_ in NAME_PARTICLES - {"of"} or _is_mistagged(first.nbor(-1))


def _is_mistagged(token: Token) -> bool:
    return token.is_title and token.dep_ == "compound" and token.tag_[:1] in ("R", "V")


def _is_hyphenated(token: Token) -> bool:
    """Whether a hyphen joins it to a figure or a capital: "SARS-CoV-2", but not "Bush-era"."""
    after = token.doc[token.i + 1 : token.i + 3]
    return (
        len(after) == 2 and after.text[0] == "-" == after[0].text_with_ws and not after[1].is_lower
    )


def _is_legal_form(token: Token) -> bool:
    return token.lower_.rstrip(".") in LEGAL_FORMS and len(token) > 2 and not token.is_lower


def spell(
    tokens: list[Token], index: Index, is_name: bool, swapped: dict[int, str] | None = None
) -> str:
    """The tokens on one line, without markup, and with the case they would have in mid-sentence."""
    pieces = []
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if previous is not None and (previous.whitespace_ or previous.i + 1 != token.i):
            pieces.append(" ")
        is_quote = token.tag_ in ("``", "''") and token.is_quote
        word = "" if is_quote else _visible(token, index)
        if previous is None and _is_capital_by_position(token, is_name):
            word = word[:1].lower() + word[1:]
        if token.i in index.placeholders:
            word = token.text.translate(_SHIELD)
        swap = (swapped or {}).get(token.i)
        pieces.append(word if swap is None else swap.translate(_SHIELD))
    return " ".join(_MARKUP.sub("", "".join(pieces)).translate(_UNSHIELD).split())


def _visible(token: Token, index: Index) -> str:
    """Leaves out link targets and tags, but keeps the text of inline code."""
    hidden = index.opaque[token.idx : token.idx + len(token)]
    if not hidden.any():
        return token.text
    start = token.idx + int(hidden.argmax())
    earliest = max(start - 400, 0)
    while start > earliest and index.opaque[start - 1]:
        start -= 1
    if index.text[start] == "`":
        return token.text
    return "".join(c for c, is_hidden in zip(token.text, hidden, strict=True) if not is_hidden)


def _is_capital_by_position(token: Token, is_name: bool) -> bool:
    if not token.text[1:].islower() and token.text != "A":
        return False
    is_proper = (
        is_name or token.tag_ in _NAME_TAGS or token.ent_type_ in ("PERSON", "NORP", "GPE", "ORG")
    )
    is_common = token.lower_ in FUNCTION_WORDS or (bool(token.tag_) and not is_proper)
    return is_common and starts_sentence(token)


def _given_name(head: Token, last: int) -> Token | None:
    """The name in "my brother Tom", "a boy called Tom" or "the city of Leeds"."""
    for child in head.rights:
        is_proper = child.tag_ == "NNP" or (child.is_title and child.nbor(-1).is_quote)
        if child.dep_ == "appos" and is_proper and child.i <= last:
            is_name = child.ent_type_ in ("PERSON", "ORG") or head.tag_ == "NN"
            # An abbreviation in brackets is not how the phrase itself names the thing.
            return child if is_name and child.left_edge.nbor(-1).text != "(" else None
        is_place = child.lower_ == "of" and head.lower_ in NAMED_WITH_OF
        if is_place or (child.dep_ == "acl" and child.lower_ in NAMING_VERBS):
            names = (t for t in child.rights if t.tag_ in _NAME_TAGS and t.i <= last)
            return next((t for t in names if head.lower_ != "state" or t.ent_type_ == "GPE"), None)
    return None


def _as_called(name: list[Token], head: Token) -> list[Token]:
    """A person's name without the post before a full name, as in "Prime Minister Ann Hale"."""
    titles = [place for place, token in enumerate(name[:-1]) if token.lower_ in ALL_TITLES]
    if titles:
        words = [token for token in name[titles[-1] + 1 :] if token.is_alpha]
        honorifics = (place for place in titles if name[place].lower_ in HONORIFICS)
        start = next(honorifics, titles[-1] + 1 if len(words) > 1 else 0)
        name = name[start:]
    elif name[0].i and name[0].nbor(-1).lower_ == "the" and head.lower_ in ALL_TITLES:
        name = [name[0].nbor(-1), *name]
    return _tidy(name, name[-1])


def _without_description(tokens: list[Token], head: Token) -> list[Token]:
    """Drops the "an" of "an Anne Elliot", and "the TV show" before "Big Brother"."""
    place = tokens.index(head)
    while place > 0 and not (tokens[place - 1].is_lower and tokens[place].ent_iob_ != "I"):
        place -= 1
    before = tokens[:place]
    is_described = place > 0 and before[-1].tag_ == "NN" and tokens[place].ent_iob_ == "B"
    is_indefinite = tokens[0].lower_ in INDEFINITE_ARTICLES and head.ent_type_ == "PERSON"
    if head.is_lower or not (is_described or is_indefinite):
        return tokens
    return tokens[max(place, tokens[0] != head) :]


def _without_asides(tokens: list[Token], head: Token, is_name: bool, is_list: bool) -> list[Token]:
    def is_aside(token: Token) -> bool:
        if token.i < head.i or _in_same_name(token, head):
            return False
        if token.dep_ == "prep" and token.lower_ != "of":
            holds_pronoun = any(child.tag_ == "PRP" for child in token.rights)
            return is_name or holds_pronoun or len(tokens) > _LONGEST_WITH_PREPOSITION
        if token.dep_ == "prep":
            return token.right_edge.i - token.i >= _LONGEST_WITH_PREPOSITION
        if is_list and token.dep_ not in ("relcl", "acl"):
            # The parser takes many a list for appositions.
            describes = token.tag_ not in _NAME_TAGS and token.head.tag_ in _NAME_TAGS
            return token.dep_ == "appos" and describes
        trails = token.dep_ in _TRAILING and token.head == head
        is_set_apart = token.left_edge.nbor(-1).text != "-" if token.left_edge.i else True
        return token.dep_ in _ASIDES or (trails and token.is_lower and is_set_apart)

    def is_left_over(token: Token) -> bool:
        beside_aside = token.i - 1 in dropped or token.i + 1 in dropped
        return token.i in dropped or (beside_aside and token.text in (",", "(", ")", "—", "--"))

    dropped: set[int] = set()
    for token in tokens:
        if token != head and token.i not in dropped and is_aside(token):
            left, right = max(token.left_edge.i, head.i + 1), min(token.right_edge.i, tokens[-1].i)
            dropped.update(range(left, right + 1))
    if dropped and not is_list:
        tokens = [token for token in tokens if token.i < min(dropped)]
    return [token for token in tokens if token == head or not is_left_over(token)]


def _in_same_name(token: Token, head: Token) -> bool:
    between = head.doc[head.i + 1 : token.i + 1]
    return bool(head.ent_type_) and all(word.ent_iob_ == "I" for word in between)


def _until_aside(tokens: list[Token], head: Token) -> list[Token]:
    """Punctuation and relative words show an aside that the parser missed."""
    for place, token in enumerate(tokens):
        is_target = token.text == "(" and token.i > 0 and token.nbor(-1).text.endswith("]")
        opens = token.text in (",", "(", "—", "--", ":", ";") or token.lower_ in RELATIVE_WORDS
        if token.i > head.i and opens and not is_target:
            return tokens[:place]
    return tokens


def _personal_name(tokens: list[Token], head: Token) -> list[Token]:
    """Drops the "Texas student" and the "poor" before a name, and keeps "Dr."."""
    start = tokens.index(head)
    if not head.text[0].isupper() or head.tag_ == "NNPS" or head.lower_ in TITLES:
        return tokens
    while start > 0 and tokens[start - 1].lower_ not in ENDEARMENTS:
        token, following = tokens[start - 1], tokens[start]
        in_entity = following.ent_iob_ == "I" and token.tag_ != "JJ"
        # An office tells one Obama from another, but adds nothing to a full name.
        is_full = following.ent_iob_ == "B" and following != head
        is_part = token.tag_ == "NNP" and not is_full and token.ent_type_ in ("", head.ent_type_)
        is_honorific = token.lower_ in HONORIFICS and token.is_title
        joins = token.is_space or token.text in "-." or token.lower_ in NAME_PARTICLES
        if not (in_entity or is_part or joins or is_honorific or _is_mistagged(token)):
            break
        start -= 1
    is_title = start > 0 and tokens[start - 1].lower_ == "the" and head.ent_type_ != "PERSON"
    return tokens[start - is_title :]


def _tidy(tokens: list[Token], head: Token) -> list[Token]:
    def is_loose(token: Token) -> bool:
        if token == head:
            return False
        is_clitic = plain(token) in ("'s", "'") and not _in_same_name(token, head)
        is_clitic = is_clitic or (token.tag_ == "POS" and token.i > head.i)
        return is_clitic or token.is_space or token.is_punct or token.tag_ in ("CC", "IN")

    while len(tokens) > 1 and is_loose(tokens[-1]):
        tokens.pop()
    while len(tokens) > 1 and is_loose(tokens[0]):
        tokens.pop(0)
    return tokens
