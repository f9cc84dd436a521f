"""Finds each use of what may be a personal name, and what the words around it say.

The entity recogniser misses or mislabels many personal names, so this starts from capitals.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Ints, gather, is_run_start, rolled, running_count
from ...text.chapters import read_headings
from ...text.tokens import Tokens
from ..words import lists as words
from ..words.labels import DEP, ENTITY, NAME_TAGS, TAG
from ..words.personal_names import NAME_PARTICLES, SUFFIXES
from ..words.speech_words import ENDEARMENTS, EXCLAMATIONS, SPEECH_VERB_FORMS
from ..words.tables import CLEAR_GENDERS, NOUN_SUPERSENSES, Lexicon

_LONGEST_NAME = 8
_BEFORE_SENTENCE = ("", ".", "!", "?", '"', "'", "`", ":", "--", "—", "-", "(", "[", "...", "…")
_ENDS_CLAUSE = (",", ";", ":", "!", "?", "--", "—", "(", "which", "who", "when", "but")
_FUNCTION_TAGS = "DT PRP PRP$ IN CC MD TO WDT WP WRB EX POS CD"
_NO_NAMES = words.PERSONAL_PRONOUNS | EXCLAMATIONS - {"lord"}
_INITIALS = re.compile(r"(?:[^\W\d]\.){1,3}")


class Use(NamedTuple):
    """One run of capitalised words, as rows of the batch."""

    start: int
    end: int
    sentence: int
    """Equal for uses in one sentence of one voice."""
    clause: int
    """Equal for those that no punctuation parts."""
    paragraph: int
    is_spoken: bool
    is_subject: bool
    speaks: bool
    """It stands in a quotation's tag."""
    is_called: bool
    """It stands as in "Sit down, Marsh."."""
    pronoun: int
    """The gender of the pronoun that takes it up, or 0."""
    is_labelled_person: bool
    is_labelled_otherwise: bool
    has_article: bool
    is_place_or_time: bool
    """As in "in Florence" and "last April"."""
    follows_at: bool
    is_relative: bool
    """It is introduced as someone's kin."""
    is_introduced: bool
    """As in "the singer Ann Lee" and "her name is Ann Lee"."""
    is_heading: bool
    """Headings capitalise common words: "Anne Says Her Prayers" is no name."""
    chapter: int


class Spelling:
    """Which tokens are words of a name."""

    def __init__(self, tokens: Tokens, lexicon: Lexicon) -> None:
        self.tokens = tokens
        rows = lexicon.rows(tokens.strings)
        self.name_gender: Ints = lexicon["name_gender"][rows]
        self.noun_gender: Ints = lexicon["noun_gender"][rows]
        self.animate_share: Ints = lexicon["animate_share"][rows]
        sense = lexicon["supersense"][rows]
        self.is_common: Bools = (sense > 0) | (lexicon["verb_supersense"][rows] > 0)
        self.is_person_noun: Bools = sense == NOUN_SUPERSENSES.index("person")
        is_clear = np.isin(self.name_gender, CLEAR_GENDERS)
        self.is_given_name: Bools = np.where(self.is_common, is_clear, self.name_gender > 0)
        """This and the columns above have one value a distinct word of the batch."""
        self.opens_block = is_run_start(tokens.block)
        self.previous: Ints = np.where(self.opens_block, 0, rolled(tokens.word, 1))
        self.is_title = tokens.among(tokens.word, words.ALL_TITLES)
        self.is_subject = DEP.among(tokens.dep, "nsubj nsubjpass")
        self._after_title = rolled(self.is_title & tokens.capitalised, 1) & ~self.opens_block
        is_argument = DEP.among(tokens.dep, "nsubj nsubjpass dobj pobj poss")
        self._is_function_word = TAG.among(tokens.tag, _FUNCTION_TAGS)
        self._is_nominal = TAG.among(tokens.tag, "NN NNP") | (is_argument & ~self._is_function_word)

    def runs(self) -> tuple[Ints, Ints]:
        tokens = self.tokens
        inside = (self._capitalised() | self._in_lower_case()) & ~tokens.opaque
        follows, precedes = rolled(inside, 1) & ~self.opens_block, rolled(inside, -1)
        precedes &= ~rolled(self.opens_block, -1)
        is_glued = rolled(tokens.end_char, 1) == tokens.start_char
        joins = tokens.among(tokens.word, NAME_PARTICLES - {"of"})
        joins |= tokens.among(tokens.word, ("-",)) & is_glued
        is_short = tokens.end_char - tokens.start_char <= np.where(self.is_title, 3, 1)
        is_short &= ~tokens.among(tokens.word, ("sir", "i"))
        joins |= tokens.among(tokens.word, (".",)) & rolled(is_short, 1)
        # Two joiners may stand together, as in "de la Cruz".
        is_pair = joins & rolled(joins, -1) & follows & rolled(precedes, -1)
        inside |= (joins & follows & precedes) | is_pair | rolled(is_pair, 1)
        inside |= follows & tokens.among(tokens.word, SUFFIXES) & tokens.capitalised
        # A post's place ends before its holder's name: "Mayor of Leeds Ann Lee".
        opens = rolled(tokens.dep == DEP["pobj"], 1) & tokens.ent_begins
        opens = self.opens_block | (opens & (tokens.ent_type == ENTITY["PERSON"]))
        begins = inside & (~rolled(inside, 1) | opens)
        ends = inside & (~rolled(inside, -1) | rolled(opens, -1))
        start, end = np.flatnonzero(begins), np.flatnonzero(ends) + 1
        is_short = end - start <= _LONGEST_NAME
        return self._without_descriptions(start[is_short], end[is_short]), end[is_short]

    def _capitalised(self) -> Bools:
        """At the start of a sentence, a capital says nothing, so the rest of the Doc decides."""
        tokens = self.tokens
        is_initials = tokens.look_up(tokens.word * tokens.upper, _INITIALS.fullmatch, bool)
        proper = TAG.among(tokens.tag, NAME_TAGS)
        capital = tokens.capitalised & (~tokens.upper | is_initials)
        capital &= ~self._is_function_word | self._after_title
        # The tokenizer does not split a dialect's "Us'd" or "Tha'rt".
        is_no_name = tokens.look_up(tokens.word, lambda w: w.split("'")[0] in _NO_NAMES, bool)
        capital &= ~is_no_name | self._after_title
        after_name = rolled((self.is_title | proper) & tokens.capitalised, 1)
        capital &= ~tokens.among(tokens.word, ("i.",)) | after_name
        opens = tokens.among(self.previous, _BEFORE_SENTENCE) & ~self._after_title
        key = np.unique(tokens.word * len(tokens.docs) + tokens.doc, return_inverse=True)[1]
        within = np.bincount(key, capital & ~opens)[key]
        lower = np.bincount(key, ~tokens.capitalised)[key]
        given = self.is_given_name[tokens.word]
        is_name = self.is_title | (within > lower) | (proper & (4 * within >= lower))
        is_no_word = (lower == 0) & ~self.is_common[tokens.word]
        is_name |= self.is_subject & (given | (is_no_word & (tokens.tag == TAG["NN"])))
        is_name |= given & is_no_word & (self._is_nominal | rolled(proper, -1))
        is_name &= ~tokens.among(tokens.word, SPEECH_VERB_FORMS) | (within > 0)
        return capital & (~opens | is_name)

    def _in_lower_case(self) -> Bools:
        """Given names in a sentence that was typed without capitals."""
        tokens = self.tokens
        is_i = tokens.among(tokens.word, ("i",))
        has_capital = np.bincount(tokens.block, tokens.capitalised & ~is_i)
        caseless = has_capital[tokens.block] == 0
        if not caseless.any():
            return caseless
        is_person = tokens.ent_type == ENTITY["PERSON"]
        given = self.is_given_name[tokens.word] & self._is_nominal
        given &= ~tokens.among(tokens.word, words.PERSONAL_PRONOUNS)
        given &= ~self.is_common[tokens.word] | is_person | self.is_subject
        given &= ~tokens.among(self.previous, ("a", "an", "the", *words.POSSESSIVES))
        given &= ~tokens.among(tokens.word, words.MASCULINE_NOUNS | words.FEMININE_NOUNS)
        title = tokens.among(tokens.word, words.SHORTENED_TITLES)
        follows = rolled(given & is_person, 1) & is_person & ~tokens.ent_begins
        follows |= rolled(given & (tokens.dep == DEP["compound"]), 1) & (tokens.tag == TAG["NNP"])
        follows[follows] = tokens.look_up(tokens.word[follows], lambda w: w[-2:] != "ed", bool)
        return caseless & (given | title | ((follows | rolled(title, 1)) & ~self.opens_block))

    def _without_descriptions(self, start: Ints, end: Ints) -> Ints:
        """The name in "Poor Harriet" or "Biologist Nick Bos" starts at its second word."""
        tokens, given = self.tokens, self.is_given_name[self.tokens.word]
        describes = tokens.among(tokens.word, ENDEARMENTS | {"young"})
        describes &= ~(tokens.among(self.previous, ("the",)) & tokens.capitalised)  # "the Old Man"
        begins_person = tokens.ent_begins & (tokens.ent_type == ENTITY["PERSON"])
        next_is_name = rolled(given, -1) & self.is_person_noun[tokens.word]
        next_is_name |= rolled(begins_person, -1)
        may_describe = next_is_name & self.is_common[tokens.word]
        may_describe &= self.is_person_noun[tokens.word] | (self.name_gender[tokens.word] == 0)
        is_other_word = TAG.among(tokens.tag, "RB IN UH JJ") & (tokens.ent_type == 0)
        is_other_word &= self.name_gender[tokens.word] == 0
        may_describe |= is_other_word & tokens.among(self.previous, _BEFORE_SENTENCE)
        rows = np.flatnonzero(may_describe & ~given & ~self.is_title & tokens.capitalised)
        # Words that keep coming back together are a name, such as "Long John".
        pairs = np.array((tokens.word, rolled(tokens.word, -1), tokens.doc)).T[rows].tolist()
        counts = Counter(map(tuple, pairs))
        describes[rows[[counts[tuple(pair)] < 3 for pair in pairs]]] = True
        after = np.maximum.accumulate(describes * np.arange(1, len(tokens) + 1))
        return np.where(end - start > 1, np.maximum(after[end - 2], start), start)


def find_uses(spelling: Spelling, voice: Ints) -> list[Use]:
    """In text order. `voice` gives each token its turn or quotation, or -1 in narration."""
    tokens = spelling.tokens
    start, end = spelling.runs()
    speaks = _stands_in_tag(tokens, start, end, voice)
    kept = speaks | ~_is_part_of_other_name(spelling, start, end)
    kept &= ~_is_defined_term(tokens, start, end)
    start, end, speaks = start[kept], end[kept], speaks[kept]
    last, before = end - 1, spelling.previous[start]
    subjects = running_count(spelling.is_subject)
    is_subject = (subjects[end] > subjects[start]) | speaks
    is_person = tokens.ent_type[last] == ENTITY["PERSON"]
    is_owner = tokens.dep[last] == DEP["poss"]
    kin = running_count(tokens.among(tokens.lemma, words.KIN_NOUNS | {"bear", "marry"}))
    sentence_start = np.searchsorted(tokens.sentence, tokens.sentence[start])
    in_heading, chapter = read_headings(tokens)
    in_heading &= np.bincount(tokens.block, tokens.capitalised)[tokens.block] > 1
    begins = is_run_start(tokens.sentence) | is_run_start(voice)
    columns = (
        start,
        end,
        np.cumsum(begins)[last],
        np.cumsum(begins | tokens.among(tokens.word, _ENDS_CLAUSE))[last],
        tokens.block[last],
        voice[last] >= 0,
        is_subject,
        speaks,
        _is_called(tokens, start, end) & (voice[last] >= 0),
        _next_pronoun(tokens, start, end, is_subject, voice),
        is_person,
        ~is_person & (tokens.ent_type[last] != 0),
        tokens.among(before, ("the", "a", "an")),
        _is_place_or_time(tokens, before, last),
        tokens.among(before, ("at",)) & ~is_owner,
        kin[start] > kin[np.maximum(start - 5, sentence_start)],
        _is_introduced(spelling, start),
        in_heading[last],
        chapter[last],
    )
    return list(map(Use._make, zip(*(column.tolist() for column in columns), strict=True)))


def _is_introduced(spelling: Spelling, start: Ints) -> Bools:
    tokens, before = spelling.tokens, spelling.previous[start]
    is_described = spelling.is_person_noun[before] & (tokens.tag[start - 1] == TAG["NN"])
    is_named = tokens.among(tokens.beside(tokens.word, start, -2), ("name",))
    is_named &= spelling.is_given_name[tokens.word[start]]
    is_firm = tokens.ent_type[start] == ENTITY["ORG"]
    return (is_described & ~is_firm) | is_named | tokens.among(before, ("born", "née", "nee"))


def _is_called(tokens: Tokens, start: Ints, end: Ints) -> Bools:
    comma, stop = (tokens.among(tokens.word, marks) for marks in ((",",), (",", ".", "?", "!")))
    is_listed = tokens.beside(TAG.among(tokens.tag, NAME_TAGS), start, -2) != 0
    return (tokens.beside(comma, start, -1) & tokens.beside(stop, end - 1, 1) != 0) & ~is_listed


def _is_place_or_time(tokens: Tokens, before: Ints, last: Ints) -> Bools:
    is_time = tokens.among(before, ("on", "last", "next", "every", "this", "until", "since"))
    is_time &= tokens.ent_type[last] == ENTITY["DATE"]
    return is_time | (tokens.among(before, ("in", "into")) & (tokens.dep[last] == DEP["pobj"]))


def _is_part_of_other_name(spelling: Spelling, start: Ints, end: Ints) -> Bools:
    """As in "the Museum of Caldor", "Johnson & Johnson" and "St Anne's Hospital"."""
    tokens = spelling.tokens
    is_other = ENTITY.among(tokens.ent_type, "ORG FAC GPE LOC EVENT LAW")
    continues = is_other & ~tokens.ent_begins
    joiner = continues & tokens.among(tokens.word, ("of", "&"))
    owns = tokens.among(tokens.word, ("'s",)) & rolled(continues & tokens.capitalised, -1)
    inside = (tokens.beside(joiner, start, -1) | tokens.beside(joiner | owns, end - 1, 1)) != 0
    return inside & ~spelling.is_title[start]


def _is_defined_term(tokens: Tokens, start: Ints, end: Ints) -> Bools:
    """Every use of a word that a contract defines, as in: Imogen Pask (the "Landlord")."""
    quote, bracket = (tokens.among(tokens.word, marks) for marks in (('"', "'"), (")",)))
    defines = tokens.beside(quote, start, -1) & tokens.beside(quote, end - 1, 1)
    defines &= tokens.beside(bracket, end - 1, 2)
    last_word = tokens.word[end - 1] * len(tokens.docs) + tokens.doc[start]
    key = last_word * _LONGEST_NAME + end - start
    return np.isin(key, key[defines != 0])


def _stands_in_tag(tokens: Tokens, start: Ints, end: Ints, voice: Ints) -> Bools:
    """Beside a verb of speech, and that beside a quotation."""
    says = tokens.among(tokens.word, SPEECH_VERB_FORMS)
    article = tokens.among(gather(tokens.word, start - 1), ("the",))

    def at(column: Ints | Bools, rows: Ints) -> Ints:
        inside = np.minimum(np.maximum(rows, 0), len(tokens) - 1)
        return np.where(tokens.block[inside] == tokens.block[start], column[inside], 0)

    def is_quoted(rows: Ints) -> Bools:
        return at(voice + 1, rows) > voice[start] + 1

    first = start - article
    inverted = (at(says, first - 1) != 0) & is_quoted(first - 2)
    inverted &= at(tokens.tag, end) != TAG["POS"]
    return inverted | ((at(says, end) != 0) & (is_quoted(first - 1) | is_quoted(end + 2)))


def _next_pronoun(tokens: Tokens, start: Ints, end: Ints, is_subject: Bools, voice: Ints) -> Ints:
    """The gender of the next "he", "she", "it" or possessive, unless a rival comes first."""
    gender = np.zeros(len(tokens), dtype=np.int64)
    for pronoun in words.PRONOUNS:
        if pronoun.family in ("he/she", "it"):
            gender[tokens.among(tokens.word, pronoun.forms)] = pronoun.gender
    is_object = DEP.among(tokens.dep, "dobj pobj dative")
    rows = np.flatnonzero((gender > 0) & (~is_object | tokens.among(tokens.word, words.REFLEXIVES)))
    following = np.append(rows, -1)[np.searchsorted(rows, end)]
    subjects = np.append(start[is_subject], len(tokens))
    next_name = np.append(start, len(tokens))[1:]
    rival = np.where(is_subject, subjects[np.searchsorted(subjects, end)], next_name)
    reach = tokens.sentence[following] - tokens.sentence[start]
    fits = (following >= 0) & (following < rival) & (voice[following] == voice[start])
    fits &= (reach <= 1) & (tokens.doc[following] == tokens.doc[start])
    # A sentence that begins with "It" often refers to nothing.
    fits &= (gender[following] != words.NEUTER) | (reach == 0)
    return gender[following] * fits
