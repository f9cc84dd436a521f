"""Saves a small model and some Docs in the current formats, for the tests of later releases."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_jointcoref.english.words.tables import VECTOR_ARRAYS, key_of
from spacy_jointcoref.files.archive import pack
from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.model.storage import MODEL_FORMAT
from spacy_jointcoref.text.clusters import DOC_FORMAT

from ..command import run
from ..data.parsing import load_base, parse
from ..data.sample import read_sample

FIXTURES = Path("tests/fixtures")
CONFIG = {"model": {"width": 4, "networks": 1}}
UNRULED = {"decoder": "best_first", "rules": []}
"""With these settings, only the model decides which candidates an explanation lists."""


def main() -> None:
    """A fixture that exists is never replaced: it stands for what users have saved."""
    base = load_base("en_core_web_sm")
    docs = FIXTURES / f"docs_format_{DOC_FORMAT}.spacy"
    model = FIXTURES / f"model_format_{MODEL_FORMAT}.bin"
    if not docs.exists():
        resolver = spacy.blank("en", vocab=base.vocab).add_pipe("joint_coref")
        DocBin(docs=[resolver(base("Laura met David. She gave him a ticket."))]).to_disk(docs)
    if not model.exists():
        trained = _train(base)
        model.write_bytes(trained.to_bytes())
        np.savetxt(model.with_suffix(".scores"), scores_of(trained, FIXTURES, base), fmt="%.4f")


def scores_of(resolver: Any, fixtures: Path, base: Language) -> list[float]:
    """The best few scores of each mention in an article, whose parse is stored."""
    explanations = resolver.explain_all(_article(fixtures, base))
    return [candidate.score for each in explanations for candidate in each.candidates]


def _article(fixtures: Path, base: Language) -> Doc:
    return next(DocBin().from_disk(fixtures / "article.spacy").get_docs(base.vocab))


def _train(base: Language) -> Any:
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en", vocab=base.vocab)
    resolver: Any = nlp.add_pipe("joint_coref", config=CONFIG | UNRULED)
    with TemporaryDirectory() as folder:
        docs = parse(read_sample("train"), base, Path(folder), "the sample")
        examples = [Example(base(doc.text), doc) for doc in docs]
        lexicon = Path(folder, "lexicon.bin")
        lexicon.write_bytes(_tables_for([*docs, _article(FIXTURES, base)]))
        resolver.initialize(lambda: examples, from_scratch=True, lexicon=str(lexicon))
    optimizer = nlp.create_optimizer()
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    return resolver


def _tables_for(docs: list[Doc]) -> bytes:
    lexicon = bundled_model().lexicon
    words = {word.lower() for doc in docs for token in doc for word in (token.text, token.lemma_)}
    rows = np.union1d([0], lexicon.rows(words))
    with_vectors = np.isin(lexicon["vector_keys"], list(map(key_of, words)))
    arrays = lexicon.arrays.items()
    return pack(
        {}, {name: x[with_vectors if name in VECTOR_ARRAYS else rows] for name, x in arrays}
    )


if __name__ == "__main__":
    run(main)
