"""Saves a small model and some Docs in the current formats, for the tests of later releases."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_jointcoref.archive import pack
from spacy_jointcoref.clusters import DOC_FORMAT
from spacy_jointcoref.models.storage import MODEL_FORMAT, bundled_model

from .command import run
from .parsing import load_base, parse
from .sample import read_sample

FIXTURES = Path("tests/fixtures")
CONFIG = {"model": {"width": 4, "networks": 1}}
_TEXTS = (
    "Laura met David. She gave him a ticket.",
    '"I sold my boat," Marta Okafor told the pilot. The boat was old, and it leaked. '
    "Okafor smiled.",
)


def main() -> None:
    """A fixture that exists is never replaced: it stands for what users have saved."""
    base = load_base("en_core_web_sm")
    docs = FIXTURES / f"docs_format_{DOC_FORMAT}.spacy"
    model = FIXTURES / f"model_format_{MODEL_FORMAT}.bin"
    if not docs.exists():
        resolver = spacy.blank("en", vocab=base.vocab).add_pipe("joint_coref")
        DocBin(docs=map(resolver, base.pipe(_TEXTS))).to_disk(docs)
    if not model.exists():
        trained = _train(base)
        model.write_bytes(trained.to_bytes())
        np.savetxt(model.with_suffix(".scores"), scores_of(trained, FIXTURES, base), fmt="%.4f")


def scores_of(resolver: Any, fixtures: Path, base: Language) -> list[float]:
    """Every candidate's score, on stored parses so that the base's version cannot matter."""
    docs = DocBin().from_disk(fixtures / "docs_format_1.spacy").get_docs(base.vocab)
    return [c.score for doc in docs for each in resolver.explain_all(doc) for c in each.candidates]


def _train(base: Language) -> Any:
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en", vocab=base.vocab)
    resolver: Any = nlp.add_pipe("joint_coref", config=CONFIG)
    with TemporaryDirectory() as folder:
        docs = parse(read_sample("train"), base, Path(folder), "the sample")
        examples = [Example(base(doc.text), doc) for doc in docs]
        lexicon = Path(folder, "lexicon.bin")
        lexicon.write_bytes(_tables_for([*docs, *base.pipe(_TEXTS)]))
        resolver.initialize(lambda: examples, from_scratch=True, lexicon=str(lexicon))
    optimizer = nlp.create_optimizer()
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    return resolver


def _tables_for(docs: list[Doc]) -> bytes:
    lexicon = bundled_model().lexicon
    words = {word.lower() for doc in docs for token in doc for word in (token.text, token.lemma_)}
    rows = np.union1d([0], lexicon.rows(words))
    return pack({}, {name: column[rows] for name, column in lexicon.arrays.items()})


if __name__ == "__main__":
    run(main)
