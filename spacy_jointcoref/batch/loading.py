"""Loads the pipeline that the options describe."""

import json
import warnings
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import __version__
from ..errors import CorefError
from ..files.source import Notify, Source
from ..model.weight_names import ACCURATE
from .known_names import read_known_names

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_PIPELINE = "en_core_web_sm"
RESOLVER = "joint_coref"
PREPARER = "joint_coref_prepare"


@dataclass(frozen=True, slots=True)
class Settings:
    """All that a worker needs to build the same pipeline, in a form that can key a cache."""

    pipeline: str
    resolver_config: str
    """As JSON, and only what the user set."""
    version: str = __version__

    @property
    def folders(self) -> list[Path]:
        """Those of the pipeline and the encoder, where the user gave them."""
        given = (self.pipeline, json.loads(self.resolver_config).get("encoder", ""))
        return [path for path in map(Path, given) if path.is_absolute()]


def make_settings(pipeline: str, notify: Notify = warnings.warn, **config: Any) -> Settings:
    """Files are read and folders become absolute, as a worker may have started somewhere else."""
    if config.get("encoder"):
        config["encoder"] = str(Path(config["encoder"]).resolve())
    if isinstance(config.get("known_names"), str | Path):
        config["known_names"] = read_known_names(Source(Path(config["known_names"]), notify))
    if (Path(pipeline) / "config.cfg").is_file():
        pipeline = str(Path(pipeline).resolve())
    return Settings(pipeline, json.dumps({k: v for k, v in config.items() if v is not None}))


def load_pipeline(settings: Settings) -> "Language":
    """The base with the preparer and the resolver, each added unless the pipeline has its own."""
    if settings.version != __version__:
        raise CorefError(
            f"A worker has spacy-jointcoref {__version__}, and this command is {settings.version}. "
            "Install the same release everywhere."
        )
    config = json.loads(settings.resolver_config)
    own = _saved_resolvers(settings.pipeline)
    if own and "weights" in config:
        raise CorefError(
            f"The pipeline {settings.pipeline} holds weights of its own, so --weights cannot "
            "choose them. Leave out --weights, or give a base such as en_core_web_sm."
        )
    if not own and "encoder" in config and config.get("weights") != ACCURATE:
        raise CorefError("Only the accurate model reads --encoder. Add --weights accurate.")
    nlp = load_base(settings.pipeline, {"components": dict.fromkeys(own, config)} if own else {})
    if not names_of(nlp, RESOLVER):
        nlp.add_pipe(RESOLVER, config=config)
    if not names_of(nlp, PREPARER):
        nlp.add_pipe(PREPARER, first=True)
    return nlp


@lru_cache(maxsize=1)
def cached_pipeline(settings: Settings) -> "Language":
    """The pipeline with its weights loaded, once a process."""
    nlp = load_pipeline(settings)
    # What loads on first use must load outside a memory zone. A pipeline that cannot resolve at
    # all also fails here, once, and before a whole book has been parsed.
    nlp("Ann met Bob. She thanked him.")
    return nlp


def load_base(pipeline: str, config: dict[str, Any] | None = None) -> "Language":
    import spacy

    if _config_path(pipeline) is None:
        if Path(pipeline).exists() or not pipeline.isidentifier():
            raise CorefError(f"{pipeline} holds no config.cfg. Give a saved pipeline's folder.")
        raise CorefError(
            f"The pipeline {pipeline} is not installed. Install it with:\n"
            f"    python -m spacy download {pipeline}"
        )
    try:
        return spacy.load(pipeline, config=config or {})
    except CorefError:
        raise
    except (OSError, ValueError, KeyError) as error:
        raise CorefError(f"The pipeline {pipeline} does not load. Reinstall it. {error}") from None


def names_of(nlp: "Language", factory: str) -> list[str]:
    return [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == factory]


def _saved_resolvers(pipeline: str) -> list[str]:
    from spacy.util import load_config

    path = _config_path(pipeline)
    components = load_config(path).get("components", {}) if path else {}
    return [name for name, block in components.items() if block.get("factory") == RESOLVER]


def _config_path(pipeline: str) -> Path | None:
    from spacy.util import get_package_path, is_package

    if pipeline.isidentifier() and is_package(pipeline):
        return next(get_package_path(pipeline).glob("*/config.cfg"), None)
    path = Path(pipeline) / "config.cfg"
    return path if path.is_file() else None
