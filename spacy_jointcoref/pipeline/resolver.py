"""The `joint_coref` component."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate

from ..decoders.choice import decoder_from
from ..decoders.problem import Decoder
from ..english.mentions.finder import check_filters
from ..english.rules.default import DEFAULT_RULES
from ..english.rules.known_names import KnownNames
from ..english.rules.registry import check_rules
from ..errors import CorefError, ModelError
from ..files.archive import damaged
from ..model.bundled import bundled_model, extend_bundled
from ..model.encoder.settings import CPU, Runtime
from ..model.model import CorefModel, Thresholds
from ..model.recipe import Part, Recipe
from ..model.storage import load_model, read_model, save_model
from ..resolving.analysis import Analysis
from ..resolving.annotation import Annotation, annotations
from ..resolving.explaining import explain_mentions, explain_span
from ..resolving.explanation import Explanation
from ..resolving.resolve import require_constraints, resolve
from ..text.batches import batches
from ..training.batch import Learner
from ..training.fine_tuning import fine_tune
from ..training.setup import BatchCache, start_from_scratch
from .finder import MentionFinder
from .parts import OWN_WORDS, make_first_model, make_model
from .settings import check_confidence, check_prefix, check_weights

MODEL_FILE = "model"
# One lock for all components, as a component must pickle and a lock cannot.
_LOADING = threading.Lock()


class Resolver(TrainablePipe):
    """Finds mentions, scores their pairs, and writes the clusters to `doc.spans`."""

    def __init__(
        self,
        vocab: Vocab,
        model: CorefModel,
        name: str,
        *,
        weights: str,
        encoder: str | None,
        threads: int,
        providers: Sequence[str] | None,
        learner: Learner,
        decoder: str | Decoder,
        rules: Sequence[str] | None,
        filters: Sequence[str] | None,
        known_names: Sequence[Mapping[str, Any]],
        prefix: str,
        min_confidence: float | None,
        scorer: Callable[..., Any] | None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.scorer = scorer
        self._weights = check_weights(weights, encoder, threads)
        self._runtime = Runtime(Path(encoder) if encoder else None, threads, providers or (CPU,))
        self._configured = model.recipe
        self._learner = learner
        self._decoder = decoder_from(decoder)
        self._rules = DEFAULT_RULES if rules is None else check_rules(rules)
        self._filters = None if filters is None else check_filters(filters)
        self._known_names = KnownNames(known_names)
        self.prefix = check_prefix(prefix)
        self._min_confidence = check_confidence(min_confidence)
        if self._known_names:
            require_constraints(self._decoder)
        self._is_loaded = False
        self._batches = BatchCache()

    @property
    def loaded_model(self) -> CorefModel:
        """The bundled weights load on first use, unless others have been loaded before."""
        with _LOADING:
            if not self._is_loaded:
                saved, light = (
                    bundled_model(self._weights),
                    Recipe.from_dict(bundled_model().header["recipe"]),
                )
                # A config that names the first release's defaults means the bundled weights too.
                is_default = self._configured in (make_model().recipe, make_first_model().recipe)
                model = extend_bundled(saved, light, light if is_default else self._configured)
                self._use(model, saved.source)
            return self.model  # type: ignore[return-value]

    def predict(self, docs: Iterable[Doc]) -> list[Annotation]:
        return [each for batch in batches(docs) for each in annotations(self._analyse(batch))]

    def set_annotations(self, docs: Iterable[Doc], scores: list[Annotation]) -> None:
        own = self._min_confidence
        least = self.loaded_model.thresholds if own is None else Thresholds(own, own)
        for doc, annotation in zip(docs, scores, strict=True):
            annotation.write(
                doc,
                self.prefix,
                min_confidence=least.pronouns,
                min_description_confidence=least.descriptions,
            )

    def explain(self, span: Span) -> Explanation:
        """Why a mention is linked as it is, or why a phrase is no mention."""
        return explain_span(self._analyse([span.doc]), self.loaded_model.finder, span)

    def explain_all(self, doc: Doc) -> list[Explanation]:
        """The explanation of every mention, for the cost of resolving the Doc once."""
        analysis = self._analyse([doc])
        return explain_mentions(analysis, range(len(analysis.labels)))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, **{"prefix": self.prefix, **kwargs}) if self.scorer else {}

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
            components = [component for _, component in nlp.pipeline] if nlp else []
            earlier = list(takewhile(lambda component: component is not self, components))
            model = CorefModel(self._configured)
            finders = [each.filters for each in earlier if isinstance(each, MentionFinder)]
            model.filters = (
                [model.filters, *finders][-1] if self._filters is None else self._filters
            )
            model.language = self.vocab.lang
            start_from_scratch(model, get_examples(), earlier, lexicon)
            self._use(model, "The new model")
        elif lexicon:
            raise CorefError("Other word tables need new weights. Set `from_scratch = true` too.")
        else:
            self.loaded_model  # noqa: B018 (loads them now, so that a mismatch fails early)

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
            model = self.loaded_model
            batch = self._batches.get(examples, model, self._rules, self.prefix)
            set_dropout_rate(model, drop)
            losses[self.name] += self._learner.update(model, batch)
        if sgd:
            self.finish_update(sgd)
        return losses

    def fine_tune(self, examples: Iterable[Example], *, progress: bool = False) -> None:
        """Learns from a few parsed documents and forgets little, as `jointcoref train` does."""
        examples = list(examples)
        validate_examples(examples, "joint_coref.fine_tune")
        model = fine_tune(self.loaded_model, Part.of(OWN_WORDS), examples, self.prefix, progress)
        self._use(model, "The trained model")

    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:  # type: ignore[override]
        with self.loaded_model.use_params(params):
            yield

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return save_model(self.loaded_model).to_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Resolver":
        self._load(bytes_data, f"The data of {self.name!r}")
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
        self._load(data, str(file))
        return self

    def _load(self, data: bytes, source: str) -> None:
        self._use(load_model(read_model(data, source), self._configured), source)

    def _use(self, model: CorefModel, source: str) -> None:
        if self.vocab.lang not in (model.language, "", None):
            raise ModelError(
                f"{source} is for the language {model.language!r}, and this pipeline is for "
                f"{self.vocab.lang!r}. Use an English pipeline, such as en_core_web_sm."
            )
        if self._filters is not None:
            model.filters = self._filters
        if model.encoder:
            model.encoder.runtime = self._runtime
        self.model, self._is_loaded, self._batches = model, True, BatchCache()

    def _analyse(self, docs: Sequence[Doc]) -> Analysis:
        return resolve(docs, self.loaded_model, self._decoder, self._rules, self._known_names)
