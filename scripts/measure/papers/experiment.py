"""Trains systems and scores them. Each result is saved at once, so a later run resumes."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, astuple, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.loop import create_train_batches
from spacy.util import fix_random_seed, load_model_from_config, registry
from thinc.api import Config
from tqdm import tqdm

import spacy_jointcoref
from spacy_jointcoref.metrics import CONLL_NAMES, Counts, Score, conll_f1, count, summarize
from spacy_jointcoref.text.clusters import read_clusters, read_info

METRIC_NAMES = (*CONLL_NAMES, "mentions")
PIPE = "joint_coref"


@dataclass
class Result:
    counts: list[list[Sequence[float]]]
    """For each document and each of METRIC_NAMES, the fields of its `Counts`."""
    anaphoricity: float
    key_mentions: int
    seconds: float
    """The processor time of training, features included."""
    unproved: int
    """How many of the documents an ILP returned at its limit."""
    threshold: float | None = None
    """Where it was tuned, the score above which a pair is linked."""
    untuned_conll: float | None = None

    @classmethod
    def pooled(cls, results: Sequence["Result"]) -> "Result":
        """Over all the documents, with the mean training time."""
        mentions = sum(r.key_mentions for r in results)
        return cls(
            [document for r in results for document in r.counts],
            sum(r.anaphoricity * r.key_mentions for r in results) / max(mentions, 1),
            mentions,
            sum(r.seconds for r in results) / len(results),
            sum(r.unproved for r in results),
        )

    @property
    def scores(self) -> dict[str, Score]:
        return scores_of(self.counts)

    @property
    def conll(self) -> float:
        return 100 * conll_f1(self.scores)


def scores_of(documents: Any) -> dict[str, Score]:
    named = ({n: Counts(*c) for n, c in zip(METRIC_NAMES, d, strict=True)} for d in documents)
    return summarize(named, METRIC_NAMES)


def uses_gold_mentions(config: Config) -> bool:
    return config["corpora"]["train"].get("gold_mentions", False)


class Trainer:
    """Trains on one set of documents, and once for systems in a row that differ only in decoder."""

    def __init__(self, examples: Callable[[bool], list[Example]]) -> None:
        self.examples = examples
        self._training: Config | None = None
        self._weights = b""
        self._seconds = 0.0

    def train(self, config: Config, title: str) -> tuple[Language, float]:
        nlp = load_model_from_config(config.copy(), auto_fill=True)
        resolver: Any = nlp.get_pipe(PIPE)
        training = config.copy()
        del training["components"][PIPE]["decoder"]
        if training == self._training:
            resolver.from_bytes(self._weights)
        else:
            examples = self.examples(uses_gold_mentions(config))
            began = time.process_time()
            _fit(nlp, examples, title)
            self._training, self._seconds = training, time.process_time() - began
            self._weights = resolver.to_bytes()
        return nlp, self._seconds


def _fit(nlp: Language, examples: list[Example], title: str) -> None:
    """The steps of `spacy train`, without its evaluations and its copies of each Doc."""
    config, resolver = nlp.config.interpolate(), nlp.get_pipe(PIPE)
    training = config["training"]
    fix_random_seed(training["seed"])
    settings = config["initialize"]["components"][PIPE]
    resolver.initialize(lambda: examples, nlp=nlp, **settings)  # type: ignore[attr-defined]
    batcher = registry.resolve({"batcher": training["batcher"]})["batcher"]
    total = training["max_epochs"] * len(examples)
    with tqdm(desc=title, total=total, unit="doc", mininterval=2, leave=False) as progress:
        for _, batch in create_train_batches(
            nlp, lambda _: examples, batcher, training["max_epochs"]
        ):
            resolver.update(batch)  # type: ignore[attr-defined]
            progress.update(len(batch))


def measure(nlp: Language, examples: Sequence[Example], seconds: float) -> Result:
    resolver: Any = nlp.get_pipe(PIPE)
    predicted = list(resolver.pipe(example.predicted.copy() for example in examples))
    scored = [Example(doc, e.reference) for doc, e in zip(predicted, examples, strict=True)]
    keys = [_clusters(example.reference) for example in examples]
    counts = [
        count(k, _clusters(doc), METRIC_NAMES) for k, doc in zip(keys, predicted, strict=True)
    ]
    return Result(
        counts=[[astuple(document[name]) for name in METRIC_NAMES] for document in counts],
        anaphoricity=resolver.score(scored)["coref_anaphoricity_accuracy"],
        key_mentions=sum(len(cluster) for key in keys for cluster in key),
        seconds=seconds,
        unproved=sum(bool(read_info(doc).get("gap")) for doc in predicted),
    )


def _clusters(doc: Doc) -> list[list[tuple[int, int]]]:
    """As spaCy's scorer counts them: no singletons, and a span only in its first cluster."""
    clusters, seen = [], set[tuple[int, int]]()
    for group in read_clusters(doc):
        mentions = {(span.start, span.end) for span in group} - seen  # type: ignore[attr-defined]
        if len(mentions) > 1:
            seen |= mentions
            clusters.append(sorted(mentions))
    return clusters


@dataclass
class Record:
    """A system's results by name, in a file. They hold while all that made them is unchanged."""

    file: Path
    inputs: Any

    def read(self) -> dict[str, Result]:
        try:
            saved = json.loads(self.file.read_text(encoding="utf-8"))
            if saved["fingerprint"] == self._fingerprint():
                return {name: Result(**fields) for name, fields in saved["results"].items()}
        except (OSError, ValueError, KeyError, TypeError):
            pass  # A missing or damaged file only means that the work is still to do.
        return {}

    def write(self, results: dict[str, Result]) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        fields = {name: asdict(result) for name, result in results.items()}
        partial = self.file.with_suffix(".partial")
        partial.write_text(json.dumps({"fingerprint": self._fingerprint(), "results": fields}))
        partial.replace(self.file)

    def _fingerprint(self) -> str:
        described = json.dumps([_package_checksum(), self.inputs], sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()


@cache
def _package_checksum() -> str:
    files = sorted(Path(spacy_jointcoref.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
