"""Where each mention stands in its sentence."""

import numpy as np

from ...arrays import Bools, Ints, first_true, follow, gather, is_run_start, running_count
from ...text.tokens import Tokens
from ..words.labels import DEP, NOUN_TAGS, TAG, VERB_TAGS
from .columns import MentionColumns
from .kinds import APPOSITION, OBLIQUE, POSSESSOR
from .rules import first_conjunct

_ROLE_DEPS = (
    "nsubj nsubjpass", "dobj", "dative", "pobj", "poss", "attr oprd", "appos", "compound nmod amod",
)  # fmt: skip


class Syntax:
    def __init__(self, mentions: MentionColumns) -> None:
        tokens, head = mentions.tokens, mentions.head
        own = np.arange(len(tokens))
        conjunct = first_conjunct(tokens)
        first = np.where(TAG.among(tokens.tag[conjunct], VERB_TAGS), own, conjunct)
        roles = first_true(*(DEP.among(tokens.dep[first], deps) for deps in _ROLE_DEPS))
        anchor = first[head]
        self.role: Ints = roles[head]
        """A conjunct has the role of its coordination."""
        parent = tokens.head[anchor]
        self.preposition: Ints = np.where(self.role == OBLIQUE, tokens.word[parent], 0)
        self.governor: Ints = np.where(self.role == OBLIQUE, tokens.head[parent], parent)
        """The row of the word that the mention is an argument of, past any preposition."""
        self.governor_word: Ints = np.where(self.governor == head, 0, tokens.lemma[self.governor])
        self.outer_role: Ints = np.where(
            (self.role == POSSESSOR) | (self.role == APPOSITION) | (self.role == OBLIQUE),
            roles[self.governor],
            0,
        )
        """The role of the phrase that holds the mention."""

        subjects = _subjects(tokens)
        is_clause = TAG.among(tokens.tag, VERB_TAGS) & ~DEP.among(tokens.dep, "amod aux auxpass")
        clause_of = follow(np.where(is_clause | (subjects >= 0), own, tokens.head))
        self.clause: Ints = clause_of[tokens.head[head]]
        self.parent_clause: Ints = clause_of[tokens.head[self.clause]]
        self.clause_dep: Ints = tokens.dep[self.clause]
        self.clause_depth: Ints = _depths(clause_of[tokens.head])[self.clause]
        self.subject: Ints = mentions.headed_by(subjects[self.clause])
        """The mention that is the subject of this one's clause, spoken or understood, or -1."""
        self.outer_subject: Ints = mentions.headed_by(subjects[self.parent_clause])
        self.subject[self.subject == mentions.number_in_batch] = -1
        self.outer_subject[self.outer_subject == mentions.number_in_batch] = -1
        self.is_argument: Bools = (self.governor == self.clause) & (self.role != POSSESSOR)
        left, right = tokens.edges
        self.domain: tuple[Ints, Ints] = left[parent], right[parent] + 1
        """The rows that the mention c-commands."""
        self.predicate: Ints = gather(
            tokens.lemma, tokens.child(DEP.among(tokens.dep, "acomp attr"))[self.governor]
        )

        self.container: Ints = _containers(mentions)
        """The smallest mention around this one with another head, or -1."""
        self.depth: Ints = _depths(
            np.where(self.container < 0, mentions.number_in_batch, self.container)
        )
        sentence_start = np.flatnonzero(is_run_start(tokens.sentence))
        self.offset: Ints = mentions.start - sentence_start[mentions.sentence]
        self.sentence_length: Ints = np.bincount(tokens.sentence)[mentions.sentence]
        self.rank: Ints = mentions.number_in_batch - np.searchsorted(
            mentions.sentence, mentions.sentence
        )
        """How many mentions come earlier in the sentence."""
        self.subjects_before: Ints = running_count(DEP.among(tokens.dep, "nsubj nsubjpass"))[head]
        self.vocative: Bools = _vocatives(mentions)


def _subjects(tokens: Tokens) -> Ints:
    """Each verb's subject. A verb with none takes that of the word that controls it."""
    own = np.arange(len(tokens))
    spoken = tokens.child(DEP.among(tokens.dep, "nsubj nsubjpass"))
    relative = TAG.among(gather(tokens.tag, spoken), "WDT WP") & (tokens.dep == DEP["relcl"])
    reduced = (spoken < 0) & DEP.among(tokens.dep, "acl relcl")
    spoken = np.where(relative | reduced, tokens.head, spoken)
    verb = TAG.among(tokens.tag, VERB_TAGS)
    controller = gather(np.arange(len(tokens)), tokens.child(tokens.dep == DEP["dobj"]), -1)
    controller = controller[tokens.head]
    by_object = (spoken < 0) & (tokens.dep == DEP["xcomp"]) & (controller >= 0) & (controller < own)
    spoken = np.where(by_object, controller, spoken)
    inherits = (spoken < 0) & (
        (verb & DEP.among(tokens.dep, "conj xcomp advcl pcomp dep"))
        | (DEP.among(tokens.dep, "prep acomp") & (tokens.child(verb) >= 0))
    )
    subjects = spoken[follow(np.where(inherits, tokens.head, own))]
    return np.where(verb | (spoken >= 0), subjects, -1)


def _depths(parents: Ints) -> Ints:
    """Steps to the root, up to 3."""
    depth, node = np.zeros(len(parents), dtype=np.int64), np.arange(len(parents))
    for _ in range(3):
        depth += parents[node] != node
        node = parents[node]
    return depth


def _containers(mentions: MentionColumns) -> Ints:
    containers: list[int] = []
    ends, heads = mentions.end.tolist(), mentions.head.tolist()
    for number, end in enumerate(ends):
        outer = number - 1
        while outer >= 0 and (ends[outer] < end or heads[outer] == heads[number]):
            outer = containers[outer]
        containers.append(outer)
    return np.array(containers, dtype=np.int64)


def _vocatives(mentions: MentionColumns) -> Bools:
    """Set off by punctuation, with no determiner, and no argument of anything."""
    tokens = mentions.tokens
    marks = tokens.among(tokens.word, ("", ",", '"', "'", "!", "?", ".", ";", "--", "—", "oh"))
    before = tokens.beside(~marks, mentions.start, -1) == 0
    after = tokens.beside(~marks, mentions.end - 1, 1) == 0
    return (
        before
        & after
        & TAG.among(tokens.tag[mentions.head], NOUN_TAGS)
        & (tokens.tag[mentions.start] != TAG["DT"])
        & (mentions.end - mentions.start <= 4)
        & ~DEP.among(tokens.dep[mentions.head], "pobj dobj")
    )
