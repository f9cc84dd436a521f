"""Tags and trees as Universal Dependencies allows them, from spaCy's English ones or from none."""

import re
from collections import defaultdict

TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
_RELATIONS = """
    acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp
""".split()
_RELATION = re.compile(f"({'|'.join(_RELATIONS)})(:[a-z]+)?")
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9,]*")
_RENAMED = {
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "obl",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
    "ROOT": "root",
}
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "DET", "SYM")


def universal_features(cell: str) -> str:
    features = {item.split("=")[0]: item for item in cell.split("|") if _FEATURE.fullmatch(item)}
    return "|".join(sorted(features.values(), key=str.lower)) or "_"


class Tree:
    """One sentence's heads and relations. Words count from 1, and the root's head is 0."""

    def __init__(self, heads: list[int], relations: list[str], tags: list[str]) -> None:
        self.heads, self.relations, self.tags = [0, *heads], ["", *relations], ["", *tags]
        self.words = range(1, len(heads) + 1)
        self.children: dict[int, set[int]] = defaultdict(set)
        for word in self.words:
            self.children[self.heads[word]].add(word)

    def connect(self) -> bool:
        """Hangs further roots, and words in a cycle, from the first root. True if any were."""
        root, *others = sorted(self.children[0]) or [1]
        was_rooted = self.heads[root] == 0
        self._attach(root, 0, self.relations[root] if was_rooted else "root")
        for word in others:
            self._attach(word, root, "parataxis")
        reached: set[int] = set()
        for top in (root, *self.words):
            if top not in reached and top != root:
                self._attach(top, root, "dep")
                others.append(top)
            below = [top]
            while below:
                if (word := below.pop()) not in reached:
                    reached.add(word)
                    below += self.children[word]
        return bool(others) or not was_rooted

    def make_universal(self) -> bool:
        """True if the tree had relations of another scheme."""
        given = self.relations[1:]
        if _RENAMED.keys() & set(given):
            self._gather_conjuncts()
            for word in self.words:
                self._demote_preposition(word)
            for word in self.words:
                self._demote_copula(word)
        for word in self.words:
            relation = _RENAMED.get(self.relations[word], self.relations[word])
            is_valid = _RELATION.fullmatch(relation) and not relation.startswith("root")
            self.relations[word] = (relation if is_valid else "dep") if self.heads[word] else "root"
        return not all(relation == "_" or _RELATION.fullmatch(relation) for relation in given)

    def _gather_conjuncts(self) -> None:
        """Each conjunct hangs from the first, and a conjunction from the conjunct after it."""
        for word in self.words:
            if self.relations[word] == "conj":
                head = self.heads[word]
                for sibling in self._children(head, "cc"):
                    if head < sibling < word:
                        self._attach(sibling, word, "cc")
                if self.relations[head] == "conj" and self.heads[head]:
                    self._attach(word, self.heads[head], "conj")

    def _demote_preposition(self, word: int) -> None:
        if not (objects := self._children(word, "pobj", "pcomp")):
            return
        is_clause = self.relations[objects[0]] == "pcomp" and self.tags[objects[0]] != "ADP"
        if self.relations[word] in ("prep", "dative"):
            choices = ("advcl", "acl") if is_clause else ("obl", "nmod")
            self.relations[word] = choices[self.tags[self.heads[word]] in _NOMINAL]
        self._swap(word, objects[0], "mark" if is_clause else "case")

    def _demote_copula(self, word: int) -> None:
        predicates = self._children(word, "attr", "acomp")
        if predicates and self._children(word, "expl"):
            self.relations[predicates[0]] = "nsubj"
        elif predicates and self.tags[word] == "AUX":
            self._swap(word, predicates[0], "cop")

    def _swap(self, head: int, child: int, relation: str) -> None:
        """The child takes its head's place, and the head hangs from it by this relation."""
        self._attach(child, self.heads[head], self.relations[head])
        for other in list(self.children[head]):
            self._attach(other, child, self.relations[other])
        self._attach(head, child, relation)

    def _children(self, word: int, *relations: str) -> list[int]:
        return sorted(child for child in self.children[word] if self.relations[child] in relations)

    def _attach(self, word: int, head: int, relation: str) -> None:
        self.children[self.heads[word]].discard(word)
        self.children[head].add(word)
        self.heads[word], self.relations[word] = head, relation
