"""Cuts each mention down to its short name: the words that can stand for a pronoun."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Ints, rolled
from ...text.clusters import ShortName, StoredMention
from ...text.tokens import Tokens
from ..words import lists
from ..words import rewriting_words as known
from ..words.defining_words import LEGAL_FORMS, NAMING_VERBS, PARTY_ROLES
from ..words.labels import DEP, ENTITY, TAG
from ..words.personal_names import NAME_PARTICLES
from ..words.speech_words import ENDEARMENTS
from .forms import HABITUAL
from .spelling import Page, definite, is_well_formed

_ASIDES = frozenset(("relcl", "acl", "appos", "advcl", "ccomp", "parataxis", "npadvmod", "dep"))
_OPENS_ASIDE = known.RELATIVE_WORDS | {",", "(", "—", "--", ":", ";"}
_LOOSE_TAGS = frozenset("'' , -LRB- -RRB- . : HYPH NFP `` CC IN POS".split())
_BEFORE_SENTENCE = frozenset(".!?:|#>\"'-+")
_NAME_TAGS = ("NNP", "NNPS")
_LONGEST_WITH_PREPOSITION = 6
_LONGEST = 14
_LONGEST_READ = 40


class ShortNames:
    """Of a batch. `name_end` is the cast's: for each token of a person's name, where that ends."""

    def __init__(self, tokens: Tokens, name_end: Ints | None = None) -> None:
        self.tokens, self.words = tokens, tokens.words.copy()
        is_apart = tokens.start_char > rolled(tokens.end_char, 1)
        for dash in np.flatnonzero(tokens.among(tokens.word, "-") & is_apart).tolist():
            self.words[dash] = "—"
        self.tag, self.dep = TAG.decode(tokens.tag), DEP.decode(tokens.dep)
        self.entity = ENTITY.decode(tokens.ent_type)
        self.continues_entity = ((tokens.ent_type != 0) & ~tokens.ent_begins).tolist()
        self.capitalised, self.head = tokens.capitalised.tolist(), tokens.head.tolist()
        self.sentence, self.position = tokens.sentence.tolist(), tokens.position.tolist()
        self.start_char, self.end_char = tokens.start_char.tolist(), tokens.end_char.tolist()
        self.name_end = [0] * len(tokens) if name_end is None else name_end.tolist()
        self.left, self.right = tokens.edges

    def of_doc(
        self, doc: int, entities: Sequence[Sequence[StoredMention]]
    ) -> list[list[ShortName | None]]:
        """Pronouns and verbs have none."""
        page = Page(self.tokens.texts[doc])
        rows = self.tokens.rows(doc, np.arange(len(self.tokens.docs[doc]) + 1)).tolist()
        return [self._of_entity(mentions, rows, page) for mentions in entities]

    def _of_entity(
        self, mentions: Sequence[StoredMention], rows: list[int], page: Page
    ) -> list[ShortName | None]:
        pronouns, nouns, is_gendered, in_cast = set(), set(), False, 0
        for mention in mentions:
            head = rows[mention.head]
            if mention.kind == "pronoun":
                pronouns.add(head)
                is_gendered |= mention.gender in ("masculine", "feminine")
            elif mention.kind == "noun" and head < rows[mention.end] and not self.capitalised[head]:
                nouns.add(self.words[head])
            in_cast += head < rows[mention.end] and self.name_end[head] > 0
        # The cast knows all the names of someone whom it finds so often.
        is_well_known = in_cast >= HABITUAL
        names: list[ShortName | None] = []
        for mention in mentions:
            first, last, head = rows[mention.start], rows[mention.end], rows[mention.head]
            if mention.kind in ("pronoun", "verb") or not first <= head < last:
                names.append(None)
                continue
            start, end, head, is_name = self._extent(mention, first, last, head)
            # The tagger takes many a name for a noun, but only a name is a bare capitalised "she".
            is_name |= is_gendered and end - start == 1 and self.capitalised[head]
            is_proper = is_name and not self._is_description(start, end, head, nouns, page)
            is_stray = is_proper and not self.name_end[head]
            is_stray |= is_well_known and self.name_end[head] > last  # Only half of a name.
            if is_stray and (is_well_known or (is_gendered and self._is_exclaimed(first, last))):
                names.append(None)
                continue
            is_proper |= page.is_placeholder(self.start_char[start], self.end_char[end - 1])
            text = page.spell(self.start_char[start], self.end_char[end - 1])
            if self._is_capital_by_position(start, is_proper, is_name and end - start == 1):
                text = (
                    text[:1].lower() + text[1:] if text[1:2].islower() or text[:2] == "A " else text
                )
            is_fit = self._is_fit(first, start, end, head) and pronouns.isdisjoint(
                range(start, end)
            )
            if is_fit and not is_proper:
                # A headline drops "the", and "children who smoke" are not just "children".
                in_headline = is_gendered and self.start_char[head] < page.headline_end
                is_cut = last - end > 1 and self.tag[head] == "NNS" and self.words[end] != ","
                is_bare = (in_headline or is_cut) and self._is_bare(start, head)
                text = f"the {text}" if is_bare else definite(text)
                is_fit = text.lower() not in known.NO_NAMES and text not in known.BINDING_WORDS
            extent = self.position[start], self.position[end - 1] + 1
            is_fit = is_fit and is_well_formed(text)
            names.append(ShortName(text, *extent, is_proper, is_fit) if text else None)
        return names

    def _extent(
        self, mention: StoredMention, start: int, end: int, head: int
    ) -> tuple[int, int, int, bool]:
        """Its start, end and head without what describes it, and whether that is a name."""
        is_name, words = mention.kind == "name", self.words
        start, end = max(start, head - _LONGEST_READ), min(end, head + _LONGEST_READ)
        if mention.number == "plural" and (last := self._last_listed(head, end)):
            end = self._before_asides(start, last, end, is_name)
            return *self._trimmed(start, end, head), head, is_name
        is_office = words[head] in lists.ALL_TITLES and self.name_end[head] <= head + 1
        if (is_office or not is_name) and (name := self._given_name(head, end)):
            start, head, is_name = max(int(self.left[name]), head + 1), name, True
            is_office = False
        if (last := self.name_end[head]) and not is_office and not self._is_hyphenated(last):
            return self._person_start(start, last, head), last, head, True
        end = self._before_asides(start, head, end, is_name)
        if is_name and self.capitalised[head]:
            is_person = "person" in (mention.type, self.entity[head].lower())
            if is_person and not is_office and self.tag[head] != "NNPS":
                start = self._person_start(start, end, head)
            else:
                start = self._name_start(start, head)
        return *self._trimmed(start, end, head), head, is_name

    def _word(self, row: int, beside: int) -> str:
        """The word at a row, if that is in the same sentence as another row."""
        is_inside = 0 <= row < len(self.words) and self.sentence[row] == self.sentence[beside]
        return self.words[row] if is_inside else ""

    def _last_listed(self, head: int, end: int) -> int:
        """The head of a list's last member, or 0. An "and" comes before any clause."""
        for row in range(head + 1, end - 1):
            if self.words[row] == "and":
                members = (r for r in range(row + 1, end) if self.dep[r] == "conj")
                return next(members, row + 1)
            if self.tag[row][0] in "VWI":
                break
        return 0

    def _given_name(self, head: int, end: int) -> int:
        """The head of the name in "my brother Tom", "a boy called Tom" or "the city of Leeds"."""
        words = self.words
        for row in range(head + 1, end):
            if self.tag[row] not in _NAME_TAGS:
                continue
            parent = self.head[row]
            if parent == head and self.dep[row] == "appos":
                is_name = self.entity[row] in ("PERSON", "ORG") or self.tag[head] == "NN"
                # An abbreviation in brackets is not how the phrase itself names the thing.
                return row if is_name and words[self.left[row] - 1] != "(" else 0
            is_place = words[parent] == "of" and words[head] in known.NAMED_WITH_OF
            if self.head[parent] == head and (is_place or words[parent] in NAMING_VERBS):
                return row if words[head] != "state" or self.entity[row] == "GPE" else 0
        return 0

    def _before_asides(self, start: int, head: int, end: int, is_name: bool) -> int:
        """Where a phrase ends without its clauses and appositions. What completes it stays."""
        words, tag, dep, cut, in_name = self.words, self.tag, self.dep, end, is_name
        is_long = is_name or end - start > _LONGEST_WITH_PREPOSITION
        for row in range(head + 1, end):
            in_name = in_name and self.continues_entity[row] and words[row] not in "(—"
            if in_name or "-" in (words[row - 1], words[row]):
                continue
            if words[row] in _OPENS_ASIDE and "]" not in words[row - 1]:
                cut = min(cut, row)
            elif dep[row] == "prep" and words[row] != "of":
                holds_pronoun = row + 1 < end and tag[row + 1] == "PRP"
                if tag[self.head[row]][0] == "N" and (is_long or holds_pronoun):
                    cut = min(cut, row)
            elif dep[row] in _ASIDES or (
                dep[row] in ("advmod", "amod", "intj")
                and self.head[row] == head
                and not self.capitalised[row]
            ):
                cut = min(cut, max(int(self.left[row]), head + 1))
        return self._completed(head, cut, is_name)

    def _completed(self, head: int, end: int, is_name: bool) -> int:
        """Takes in what a phrase broke off before: "of Oslo", ", Inc.", or a verb's complement."""
        last, following = self.words[end - 1], self._word(end, head)
        if not following and last not in lists.HONORIFICS:
            return end
        after = self._word(end + 1, head)
        if following == "," and after.rstrip(".") in LEGAL_FORMS and len(after) > 2:
            return end + 1 + self.capitalised[end + 1]
        if end - 1 > head and self.tag[end - 1] == "VBG" and self.dep[end] in ("prep", "prt"):
            return int(self.right[end]) + 1
        if last.rstrip(".") in known.NEVER_LAST and self.capitalised[end : end + 1] == [True]:
            return max(self.name_end[end], end + 1) if self.capitalised[end - 1] else end
        if is_name and following in ("of", "for", "&", "-") and self.entity[head] != "PERSON":
            while self._word(end, head) and self.continues_entity[end]:
                if self.words[end] in ("and", "("):
                    break
                end += 1
        return end

    def _is_hyphenated(self, end: int) -> bool:
        """Whether a hyphen joins a name to more of it: "SARS-CoV-2", but not "Bush-era"."""
        if self._word(end, end - 1) != "-" or not self._word(end + 1, end):
            return False
        return self.capitalised[end + 1] or self.words[end + 1].isdigit()

    def _person_start(self, first: int, end: int, head: int) -> int:
        """Drops "Texas student", "poor" and the post before a full name, and keeps "Dr."."""
        words, start = self.words, head
        while start > 0 and self.name_end[start - 1] == self.name_end[head] > 0:
            start -= 1
        is_cut = words[start - 1] == "-" or (start == end - 1 and self.continues_entity[start])
        # The tagger takes a rare given name for an adverb or a verb.
        is_cut |= self.dep[start - 1] == "compound" and self.tag[start - 1][0] in "RV"
        if is_cut or not self.name_end[head]:
            while start > first and self._goes_before(start - 1, head):
                start -= 1
        elif start > first and words[start - 1] in NAME_PARTICLES - {"of"}:
            start -= 1
        titles = [row for row in range(start, end - 1) if words[row] in lists.ALL_TITLES]
        if titles:
            is_full = sum(word.isalpha() for word in words[titles[-1] + 1 : end]) > 1
            honorifics = (row for row in titles if words[row] in lists.HONORIFICS)
            return next(honorifics, titles[-1] + 1 if is_full else start)
        before = self._word(start - 1, head)
        if before in known.BEFORE_A_ROLE and end - start > 2 and "-" not in words[start:end]:
            return start + 1
        return start - (before == "the" and start > first)

    def _goes_before(self, row: int, head: int) -> bool:
        """Whether a word belongs to the personal name after it."""
        word = self.words[row]
        if word in ("-", ".") or word in NAME_PARTICLES - {"of"}:
            return True
        if not self.capitalised[row] or word in ENDEARMENTS or word in known.FUNCTION_WORDS:
            return False
        if word in lists.ALL_TITLES or self.continues_entity[row + 1]:
            return True
        begins_full_name = self.entity[row + 1] == "PERSON" and row + 1 < head
        begins_full_name &= self.tag[row][0] not in "RV"
        is_other = self.entity[row] not in ("other", self.entity[head]) or self.tag[row] == "JJ"
        return not (begins_full_name or is_other)

    def _name_start(self, first: int, head: int) -> int:
        """Drops "the TV show" before "Big Brother"."""
        start = head
        while start > first and (self.capitalised[start - 1] or self.continues_entity[start]):
            start -= 1
        is_described = start > first and self.tag[start - 1] in ("NN", "VBN")
        return start if is_described and self.entity[start] != "other" else first

    def _trimmed(self, start: int, end: int, head: int) -> tuple[int, int]:
        def is_loose(row: int) -> bool:
            word = self.words[row]
            is_mark = len(word) == 1 and not word.isalnum() and word not in "%$£€+"
            return self.tag[row] in _LOOSE_TAGS or word == "'s" or is_mark

        while end - 1 > head and is_loose(end - 1):
            end -= 1
        while start < head and is_loose(start):
            start += 1
        return start, end

    def _is_description(self, start: int, end: int, head: int, nouns: set[str], page: Page) -> bool:
        """Whether what was tagged as a name is "the Supplier", "navy", or a headline's "Door"."""
        word = self.words[head]
        if self.name_end[head]:
            return False
        rows = [row for row in range(start, end) if self.words[row] not in known.FUNCTION_WORDS]
        if len(rows) == 1 and (word in nouns or word in PARTY_ROLES or word in known.BINDING_WORDS):
            return True
        if len(rows) == 1 and self.position[head] == 0 and page.headline_end:
            spelled = page.spell(self.start_char[head], self.end_char[head])
            is_common = word in known.NO_NAMES or f" {word} " in page.text
            return is_common and page.text.count(spelled) == 1
        if (
            self.capitalised[head]
            or not page.text[self.start_char[head] : self.end_char[head]].islower()
        ):
            return False
        return len(rows) < end - start or (page.is_cased and self.entity[head] == "other")

    def _is_exclaimed(self, start: int, end: int) -> bool:
        """Whether a phrase is cried out or opens a speech by itself, as "Good Heavens!" does."""
        opens = self._word(start - 1, start) in ('"', "oh", "o")
        return (opens and self._word(end, start) in (",", ".")) or self._word(end, start) == "!"

    def _opens_sentence(self, row: int) -> bool:
        before = self._word(row - 1, row)
        return not before or before in _BEFORE_SENTENCE

    def _is_capital_by_position(self, row: int, is_proper: bool, is_lone_noun: bool) -> bool:
        if not (self.capitalised[row] and self._opens_sentence(row)):
            return False
        if self.words[row] in known.FUNCTION_WORDS:
            return True
        if is_proper or (self.words[row] in PARTY_ROLES and self.tag[row] in _NAME_TAGS):
            return False
        is_name = self.tag[row] in (*_NAME_TAGS, "other")
        return is_lone_noun or not (is_name or self.entity[row] in ("PERSON", "NORP", "GPE", "ORG"))

    def _is_bare(self, start: int, head: int) -> bool:
        return not any(
            tag in ("DT", "PRP$", "POS", "CD", "JJS") for tag in self.tag[start:head]
        ) and (self.words[start] not in lists.QUANTIFIERS)

    def _is_fit(self, first: int, start: int, end: int, head: int) -> bool:
        """Not so a role after "as", "every student", or what is too long to be a name."""
        if end - start > _LONGEST:
            return False
        if self.name_end[head] and self.words[head] not in lists.ALL_TITLES:
            return True
        follows_as = self._word(first - 1, head) == "as" and self.dep[head] in ("pobj", "other")
        if follows_as and self._word(first - 2, head) not in known.BEFORE_AS_WITH_NO_ROLE:
            return False
        if self.words[head] in lists.DEMONSTRATIVES:
            return False
        if self.words[start] in known.BINDING_WORDS and self.tag[start] not in _NAME_TAGS:
            return False
        return end - start > 1 or self.tag[head] not in ("JJ", "DT", "RB") or self.capitalised[head]
