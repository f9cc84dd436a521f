"""Rules that find noun phrases, names and pronouns, with OntoNotes' boundaries."""

import numpy as np

from ...arrays import Bools, Ints, expand_ranges, follow, is_run_start, run_starts, running_count
from ...text.tokens import Tokens
from ..words import lists as words
from ..words.labels import DEP, ENTITY, NAME_TAGS, NOUN_TAGS, PUNCTUATION_TAGS, TAG
from .phrases import COORDINATION, ENTITY_SPAN, MODIFIER, PHRASE, PRONOUN, SHORT, Phrases

MAX_TOKENS = 60
ARGUMENTS = "nsubj nsubjpass dobj dative pobj attr poss"
_NEVER_INSIDE = (
    "punct cc conj preconj nsubj nsubjpass csubj aux auxpass mark intj neg advcl parataxis expl "
    "ccomp dep meta"
)
_PAIRS = {"(": ")", "[": "]"}


def find_phrases(tokens: Tokens) -> Phrases:
    """Where two rules find the same range, the earlier rule keeps it."""
    pronoun = is_pronoun(tokens)
    heads = _noun_heads(tokens) & ~pronoun
    phrases = _noun_phrases(tokens, heads)
    nominals = Phrases.join(
        [
            phrases,
            _coordinations(tokens, heads | pronoun),
            _modifiers(tokens, heads | pronoun),
            _entities(tokens),
            _short_phrases(tokens, phrases),
        ]
    )
    found = Phrases.join([_pronouns(tokens, pronoun), _whole_words(tokens, nominals)])
    return found[found.text_order()]


def _pronouns(tokens: Tokens, pronoun: Bools) -> Phrases:
    rows = np.flatnonzero(pronoun)
    floats = tokens.among(tokens.word, ("all", "both", "guys")) & (tokens.dep == DEP["appos"])
    return Phrases.of(rows, rows + 1 + tokens.beside(floats, rows, 1), rows, PRONOUN)


def _whole_words(tokens: Tokens, found: Phrases) -> Phrases:
    """Widens ranges over hyphens and a possessive's apostrophe, which the parser often drops."""
    own = np.arange(len(tokens))
    glued = (tokens.beside(tokens.end_char, own, -1) == tokens.start_char) & ~is_run_start(
        tokens.sentence
    )
    hyphen = tokens.among(tokens.word, ("-",)) & glued & (tokens.beside(glued, own, 1) != 0)
    after_hyphen = tokens.beside(hyphen, own, -1) != 0
    plural = tokens.look_up(tokens.word, lambda word: word.endswith("s"), bool)
    apostrophe = glued & tokens.among(tokens.word, ("'",)) & (tokens.beside(plural, own, -1) != 0)
    apostrophe &= tokens.dep[tokens.beside(own, own, -1)] == DEP["poss"]
    word_starts = np.flatnonzero(~(hyphen | after_hyphen | apostrophe))
    word_ends = np.append(word_starts[1:], len(tokens))
    start = word_starts[np.searchsorted(word_starts, found.start, side="right") - 1]
    end = word_ends[np.searchsorted(word_ends, found.end)]
    # A name in "Paris-based" stays a name.
    widen = ~TAG.among(tokens.tag[found.head], NAME_TAGS) | (found.source == PHRASE)
    widen &= end - start <= MAX_TOKENS
    start, end = np.where(widen, start, found.start), np.where(widen, end, found.end)
    # Of the nouns in "mother-in-law", only the widest phrase stays.
    word = np.searchsorted(word_starts, found.head, side="right") - 1
    is_noun = (found.source == PHRASE) & ~TAG.among(tokens.tag[found.head], NAME_TAGS)
    widest = np.zeros(len(word_starts), dtype=np.int64)
    np.maximum.at(widest, word[is_noun], (end - start)[is_noun])
    return Phrases(start, end, found.head, found.source)[~is_noun | (end - start == widest[word])]


def is_pronoun(tokens: Tokens) -> Bools:
    word, tagged = tokens.word, TAG.among(tokens.tag, "PRP PRP$")
    doubtful = tokens.among(word, words.AMBIGUOUS_PRONOUNS) & ~tagged
    doubtful &= ~tokens.among(word, ("it", "i")) | TAG.among(tokens.tag, "NNP NNPS CD LS")
    # Outside a relative clause, a "that" which is an argument can only be a demonstrative.
    relative = DEP.among(tokens.dep, "relcl acl")
    in_relative = relative[follow(np.where(relative, np.arange(len(tokens)), tokens.head))]
    mistagged = DEP.among(tokens.dep, ARGUMENTS) & ~in_relative
    demonstrative = (
        tokens.among(word, words.DEMONSTRATIVES)
        & ((tokens.tag == TAG["DT"]) | mistagged)
        & (tokens.dep != DEP["det"])
        & (tokens.child(DEP.among(tokens.dep, "prep relcl acl")) < 0)
    )
    lets = tagged & tokens.among(word, ("'s",))
    return (tokens.among(word, words.PERSONAL_PRONOUNS) & ~doubtful) | demonstrative | lets


def first_conjunct(tokens: Tokens) -> Ints:
    return follow(np.where(tokens.dep == DEP["conj"], tokens.head, np.arange(len(tokens))))


def _noun_heads(tokens: Tokens) -> Bools:
    dep, tag = tokens.dep, tokens.tag
    argument = DEP.among(dep[first_conjunct(tokens)], ARGUMENTS)
    determined = tokens.child(DEP.among(dep, "det poss")) >= 0
    nominal = TAG.among(tag, NOUN_TAGS) & ~DEP.among(dep, "compound nmod amod")
    nominal |= TAG.among(tag, "CD DT PRP FW ADD XX") & argument
    nominal |= (
        TAG.among(tag, "JJ JJR JJS VBG VBN VB RB") & argument & (determined | tokens.capitalised)
    )
    return nominal & (dep != DEP["case"])


def _extent(tokens: Tokens, heads: Ints, children: Bools) -> tuple[Ints, Ints]:
    """The range of each head with the subtrees of the chosen children, without loose marks."""
    if not len(heads):
        return heads, heads
    left, right = tokens.edges
    own = np.arange(len(tokens))
    rows = np.flatnonzero(children & (tokens.head != own))
    first, last = own.copy(), own.copy()
    np.minimum.at(first, tokens.head[rows], left[rows])
    np.maximum.at(last, tokens.head[rows], right[rows])
    loose = TAG.among(tokens.tag, PUNCTUATION_TAGS + " CC UH") | tokens.opaque
    next_word = np.minimum.accumulate(np.where(loose, len(own), own)[::-1])[::-1]
    last_word = np.maximum.accumulate(np.where(loose, -1, own))
    start = np.minimum(next_word[first[heads]], heads)
    end = np.maximum(last_word[last[heads]], heads) + 1
    return balanced(tokens, start, end)


def balanced(tokens: Tokens, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Takes in the bracket or quote beside a range, where its partner is inside."""
    opens, closes = tokens.among(tokens.word, _PAIRS), tokens.among(tokens.word, _PAIRS.values())
    quotes = tokens.among(tokens.word, ('"',))
    if not (opens | closes | quotes).any():
        return start, end
    depth, n_quotes = running_count(opens) - running_count(closes), running_count(quotes)
    for _ in range(2):
        odd = (n_quotes[end] - n_quotes[start]) % 2 == 1
        wanted = (depth[end] > depth[start]) & (tokens.beside(closes, end - 1, 1) != 0)
        end = end + (wanted | (odd & (tokens.beside(quotes, end - 1, 1) != 0)))
    odd = (n_quotes[end] - n_quotes[start]) % 2 == 1
    return start - (odd & (tokens.beside(quotes, start, -1) != 0)), end


def _is_inside(tokens: Tokens) -> Bools:
    """Which tokens belong to the phrase of their head."""
    before = np.arange(len(tokens)) < tokens.head
    adverb = DEP.among(tokens.dep, "advmod") & before
    fronted = DEP.among(tokens.dep, "prep npadvmod acl relcl") & before
    return ~(DEP.among(tokens.dep, _NEVER_INSIDE) | adverb | fronted)


def _is_core(tokens: Tokens) -> Bools:
    before = np.arange(len(tokens)) < tokens.head
    return _is_inside(tokens) & (before | DEP.among(tokens.dep, "case nummod"))


def _noun_phrases(tokens: Tokens, is_head: Bools) -> Phrases:
    heads = np.flatnonzero(is_head)
    conjunct = tokens.child(tokens.dep == DEP["conj"])[tokens.head]
    before_conjunct = (conjunct < 0) | (np.arange(len(tokens)) < conjunct)
    start, end = _extent(tokens, heads, _is_inside(tokens) & before_conjunct)
    too_long = end - start > MAX_TOKENS
    if too_long.any():
        end = np.where(too_long, _extent(tokens, heads, _is_core(tokens))[1], end)
        start = np.where(end - start > MAX_TOKENS, heads, start)
    return Phrases.of(start, np.minimum(end, heads + MAX_TOKENS), heads, PHRASE)


def _short_phrases(tokens: Tokens, phrases: Phrases) -> Phrases:
    """A recurring noun without what trails it, which the parser often attaches in error."""
    own = np.arange(len(tokens))
    trailing = DEP.among(tokens.dep, "prep relcl acl appos advmod npadvmod amod")
    trailing &= own > tokens.head
    first = tokens.child(trailing & ~tokens.among(tokens.word, ("of",)))
    keys = (tokens.lemma * len(tokens.docs) + tokens.doc)[phrases.head]
    _, noun, counts = np.unique(keys, return_inverse=True, return_counts=True)
    found = phrases[(first[phrases.head] >= 0) & (counts[noun] > 1)]
    children = _is_inside(tokens) & ((first[tokens.head] < 0) | (own < first[tokens.head]))
    end = _extent(tokens, found.head, children)[1]
    return Phrases.of(found.start, end, found.head, SHORT)[end < found.end]


def _coordinations(tokens: Tokens, is_head: Bools) -> Phrases:
    conjunct = tokens.dep == DEP["conj"]
    nominal_conjunct = conjunct & is_head
    heads = np.flatnonzero(is_head & ~conjunct & (tokens.child(nominal_conjunct) >= 0))
    children = _is_inside(tokens) | nominal_conjunct | (tokens.dep == DEP["preconj"])
    found = Phrases.of(*_extent(tokens, heads, children), heads, COORDINATION)
    return found[found.end - found.start <= MAX_TOKENS]


def _modifiers(tokens: Tokens, is_head: Bools) -> Phrases:
    """Names that modify a noun, as in "the Boston office", or a name, if also seen alone."""
    proper = TAG.among(tokens.tag, NAME_TAGS)
    keys = tokens.word * len(tokens.docs) + tokens.doc
    seen_alone = np.isin(keys, keys[proper & is_head]) & (tokens.ent_type != ENTITY["PERSON"])
    modifies = DEP.among(tokens.dep, "compound nmod amod") & (~proper[tokens.head] | seen_alone)
    heads = np.flatnonzero(proper & modifies & ~is_head)
    children = DEP.among(tokens.dep, "compound nummod")
    return Phrases.of(*_extent(tokens, heads, children), heads, MODIFIER)


def entity_ranges(tokens: Tokens) -> tuple[Ints, Ints]:
    """The named entities, cut at block breaks."""
    begins = tokens.ent_begins | is_run_start(tokens.ent_type) | is_run_start(tokens.block)
    starts = np.flatnonzero(begins)
    ends = np.append(starts[1:], len(tokens))[: len(starts)]
    named = tokens.ent_type[starts] != 0
    return starts[named], ends[named]


def _entities(tokens: Tokens) -> Phrases:
    start, end = entity_ranges(tokens)
    wanted = ENTITY.among(
        tokens.ent_type[start], "DATE EVENT FAC GPE LANGUAGE LAW LOC ORG PERSON PRODUCT WORK_OF_ART"
    )
    wanted &= end - start <= MAX_TOKENS
    start, end = start[wanted], end[wanted]
    head = heads_of(tokens, start, end)
    keep = TAG.among(tokens.tag[head], NOUN_TAGS + " CD")
    possessive = tokens.beside(tokens.tag, end - 1, 1) == TAG["POS"]
    titled = tokens.beside(tokens.among(tokens.word, words.TITLES) & tokens.capitalised, start, -1)
    return Phrases.of(start - titled, end + possessive, head, ENTITY_SPAN)[keep]


def heads_of(tokens: Tokens, start: Ints, end: Ints) -> Ints:
    """In each range, the word whose own head lies outside: the first noun, or else the last."""
    owner, rows = expand_ranges(start, end)
    parent = tokens.head[rows]
    outside = (parent < start[owner]) | (parent >= end[owner]) | (parent == rows)
    nominal = TAG.among(tokens.tag[rows], NOUN_TAGS + " PRP PRP$")
    modifier = DEP.among(tokens.dep[rows], "compound det amod nmod case punct nummod")
    word = ~TAG.among(tokens.tag[rows], PUNCTUATION_TAGS + " POS")
    rank = 8 * word + 4 * outside + 2 * nominal + ~modifier
    order = np.lexsort((np.where(modifier, -rows, rows), -rank, owner))
    return rows[order[run_starts(owner)]]
