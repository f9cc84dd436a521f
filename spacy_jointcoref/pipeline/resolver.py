"""The `joint_coref` component."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ..archive import damaged
from ..constraints.known_names import KnownNames
from ..constraints.registry import check_rules
from ..constraints.rules import DEFAULT_RULES
from ..decoders.problem import Decoder
from ..errors import CorefError, ModelError
from ..mentions.finder import check_filters
from ..models.scoring import Scorer
from ..models.storage import (
    Resources,
    SavedModel,
    bundled_model,
    load_into,
    read_model,
    write_model,
)
from ..papers import rules as _papers  # noqa: F401 (importing declares them)
from ..resolving.analysis import Analysis, analyse, batches, require_constraints
from ..resolving.annotation import Annotation, annotations
from ..resolving.explaining import explain_mentions, explain_span
from ..resolving.explanation import Explanation
from ..training.batch import Learner
from ..training.setup import Lessons, start_from_scratch
from .settings import check_confidence, check_prefix, decoder_from

MODEL_FILE = "model"
# One lock for all components, as a component must pickle and a lock cannot.
_LOADING = threading.Lock()


class Resolver(TrainablePipe):
    """Finds mentions, scores their pairs, and writes the clusters to `doc.spans`."""

    def __init__(
        self,
        vocab: Vocab,
        model: Scorer,
        name: str,
        *,
        learner: Learner,
        decoder: str | Decoder,
        rules: Sequence[str] | None,
        filters: Sequence[str] | None,
        known_names: Sequence[Mapping[str, Any]],
        prefix: str,
        min_confidence: float,
        scorer: Callable[..., Any] | None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.scorer = scorer
        self._learner = learner
        self._decoder = decoder_from(decoder)
        self._rules = DEFAULT_RULES if rules is None else check_rules(rules)
        self._filters = None if filters is None else check_filters(filters)
        self._known_names = KnownNames(known_names)
        self._prefix = check_prefix(prefix)
        self._min_confidence = check_confidence(min_confidence)
        if self._known_names:
            require_constraints(self._decoder)
        self._loaded: Resources | None = None
        self._lessons = Lessons()

    def predict(self, docs: Iterable[Doc]) -> list[Annotation]:
        return [each for batch in batches(docs) for each in annotations(self._analyse(batch))]

    def set_annotations(self, docs: Iterable[Doc], scores: list[Annotation]) -> None:
        for doc, annotation in zip(docs, scores, strict=True):
            annotation.write(doc, self._prefix, self._min_confidence)

    def explain(self, span: Span) -> Explanation:
        """Why a mention is linked as it is, or why a phrase is no mention."""
        return explain_span(self._analyse([span.doc]), self.model, self._resources.filters, span)

    def explain_all(self, doc: Doc) -> list[Explanation]:
        """The explanation of every mention, for the cost of resolving the Doc once."""
        analysis = self._analyse([doc])
        return explain_mentions(analysis, self.model, range(len(analysis.labels)))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, **{"prefix": self._prefix, **kwargs}) if self.scorer else {}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        from_scratch: bool = False,
        lexicon: str | None = None,
    ) -> None:
        """Keeps the weights, bundled or loaded, unless told to start from nothing."""
        if from_scratch:
            self._loaded = start_from_scratch(self, get_examples(), nlp, self._filters, lexicon)
        elif lexicon:
            raise CorefError("Other word tables need new weights. Set `from_scratch = true` too.")
        else:
            self._resources  # noqa: B018 (loads them now, so that a mismatch fails early)
        self._lessons = Lessons()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, "joint_coref.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if examples:
            lesson = self._lessons.get(
                examples, self.model, self._resources, self._rules, self._prefix
            )
            self.model.attrs["dropout_rate"] = drop
            losses[self.name] += self._learner.update(self.model, lesson)
        if sgd:
            self.finish_update(sgd)
        return losses

    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:  # type: ignore[override]
        self._resources  # noqa: B018 (Thinc cannot swap parameters that are not loaded)
        with self.model.use_params(params):
            yield

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return write_model(self.model, self._resources)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Resolver":
        self._load(read_model(bytes_data, f"The data of {self.name!r}"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / MODEL_FILE).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Resolver":
        file = Path(path) / MODEL_FILE
        try:
            data = file.read_bytes()
        except OSError as error:
            raise damaged(str(file), error.strerror) from None
        self._load(read_model(data, str(file)))
        return self

    @property
    def _resources(self) -> Resources:
        with _LOADING:
            return self._loaded or self._load(bundled_model())

    def _load(self, saved: SavedModel) -> Resources:
        language = saved.header.get("language")
        if self.vocab.lang not in (language, "", None):
            raise ModelError(
                f"{saved.source} is for the language {language!r}, and this pipeline is for "
                f"{self.vocab.lang!r}. Use an English pipeline, such as en_core_web_sm."
            )
        resources = load_into(self.model, saved)
        filters = check_filters(resources.filters) if self._filters is None else self._filters
        self._lessons = Lessons()
        self._loaded = replace(resources, filters=filters)
        return self._loaded

    def _analyse(self, docs: Sequence[Doc]) -> Analysis:
        return analyse(
            docs, self.model, self._resources, self._decoder, self._rules, self._known_names
        )
