"""The tag sets of spaCy's English pipelines, as small integer codes."""

from functools import cache, lru_cache

import numpy as np
from spacy.strings import get_string_id

from ...arrays import Bools, Ints


class Labels:
    """A closed set of labels. Code 0 stands for every label outside it."""

    def __init__(self, names: str) -> None:
        self.names = ("other", *names.split())
        self._codes = {name: code for code, name in enumerate(self.names)}

    def __getitem__(self, name: str) -> int:
        return self._codes[name]

    def get(self, name: str) -> int:
        return self._codes.get(name, 0)

    def among(self, codes: Ints, names: str) -> Bools:
        """Which codes stand for one of the space-separated names."""
        return _membership(self, names)[codes]

    def encode(self, string_ids: Ints) -> Ints:
        known, codes = _string_ids(self)
        found = np.minimum(np.searchsorted(known, string_ids), len(known) - 1)
        return np.where(known[found] == string_ids, codes[found], 0)

    def decode(self, codes: Ints) -> list[str]:
        return np.array(self.names, dtype=object)[codes].tolist()


@lru_cache(maxsize=1024)
def _membership(labels: Labels, names: str) -> Bools:
    table = np.zeros(len(labels.names), dtype=bool)
    table[[labels[name] for name in names.split()]] = True
    return table


@cache
def _string_ids(labels: Labels) -> tuple[Ints, Ints]:
    ids = np.array([get_string_id(name) for name in labels.names], dtype=np.uint64)
    order = np.argsort(ids)
    return ids[order], order


TAG = Labels(
    "$ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS "
    "PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX ``"
)
DEP = Labels(
    "ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj "
    "csubj csubjpass dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass "
    "nummod oprd parataxis pcomp pobj poss preconj predet prep prt punct quantmod relcl xcomp"
)
ENTITY = Labels(
    "CARDINAL DATE EVENT FAC GPE LANGUAGE LAW LOC MONEY NORP ORDINAL ORG PERCENT PERSON PRODUCT "
    "QUANTITY TIME WORK_OF_ART"
)

NOUN_TAGS = "NN NNS NNP NNPS"
NAME_TAGS = "NNP NNPS"
VERB_TAGS = "VB VBD VBG VBN VBP VBZ MD"
PUNCTUATION_TAGS = "'' , -LRB- -RRB- . : HYPH NFP ``"
