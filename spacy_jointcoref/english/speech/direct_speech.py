"""Tells the quotations that are speech from titles and scare quotes."""

from ...text.tokens import Tokens
from ..words.lists import PARTICIPANT_PRONOUNS
from ..words.speech_words import SPEECH_VERB_FORMS, SPEECH_VERBS
from .segments import Segment

FULL_STOPS = frozenset(".!?")
LEADS_IN = frozenset(",;:-—–―")
_ENDS_SPEECH = LEADS_IN | FULL_STOPS | {"…"}


def is_speech(quotation: Segment, holder: Segment, tokens: Tokens) -> bool:
    words, start, end = tokens.words, quotation.start, quotation.end
    rows = [row for row in range(start, min(end, start + 16)) if words[row][-1].isalnum()]
    if not rows:
        return False

    def says(row: int) -> bool:
        return words[row] in SPEECH_VERB_FORMS or tokens.strings[tokens.lemma[row]] in SPEECH_VERBS

    in_sentence = start > holder.start and tokens.block[start - 1] == tokens.block[start]
    in_sentence = in_sentence and words[start - 1].isalnum()
    last = last_character(quotation, words)
    if not in_sentence and last in _ENDS_SPEECH:
        return True
    if in_sentence and says(start - 1) and "call" not in words[start - 1]:
        return True
    is_sentence = last in ",!?" and tokens.capitalised[rows[0]]
    if is_sentence and not SPEECH_VERB_FORMS.isdisjoint(words[end : min(end + 2, holder.end)]):
        return True
    if last in ("!", "?") and any(map(says, range(holder.start, start)[-5:])):
        return True
    later_words = [row for row in rows[1:] if len(words[row]) > 3]
    is_title = bool(later_words) and all(tokens.capitalised[row] for row in later_words)
    is_personal = any(words[row] in PARTICIPANT_PRONOUNS for row in rows)
    if in_sentence:
        return not is_title and (is_personal or len(rows) > 7) and len(rows) > 2
    if not quotation.is_closed or any(map(says, range(end, holder.end)[:4])):
        return True
    return not is_title and (is_personal or len(rows) > 4)


def last_character(quotation: Segment, words: list[str]) -> str:
    """The last one before the closing marks."""
    for row in range(quotation.end - 1, max(quotation.start, quotation.end - 4) - 1, -1):
        if word := words[row].rstrip("\"'»"):
            return word[-1]
    return ""
