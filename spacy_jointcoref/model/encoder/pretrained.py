"""Reads a pretrained BERT or RoBERTa from its makers' repository on the Hub, or from a folder."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import ModelError
from .extras import library
from .pieces import speller_of
from .settings import EncoderSettings

FILES = ("config.json", "tokenizer.json", "model.safetensors")
MAPS = ("attention", "mix", "expand", "shrink")
"""The linear maps of a layer. The first gives the queries, keys and values."""
NORM_EPSILON = 1e-5

_SOURCES = {
    "attention": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "expand": ("intermediate.dense",),
    "shrink": ("output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "shrink_norm": ("output.LayerNorm",),
}
_WORDS = "embeddings.word_embeddings.weight"
# Pipelines of model format 2 know RoBERTa by a digest of a few of its rows.
_ROBERTA_IN_FORMAT_2 = "0fbb4356c3f105b5"


@dataclass(frozen=True)
class Pretrained:
    weights: dict[str, Floats]
    """By names such as "3/expand/weight". A map's weight has one row for each input."""
    tokenizer: str
    heads: int

    def description(self) -> dict[str, Any]:
        """What runs the weights needs to know besides, as arrays."""
        tokenizer = np.frombuffer(self.tokenizer.encode(), np.uint8)
        return {"tokenizer": tokenizer, "heads": np.array(self.heads)}


def obtain(settings: EncoderSettings, folder: Path | None) -> Pretrained:
    """From the user's folder, or else from the Hub. Every file is checked."""
    check_folder(
        folder := folder or download(settings.repository, settings.revision), settings.digest
    )
    return read_pretrained(folder, settings.layers)


def download(repository: str, revision: str) -> Path:
    hub = library("huggingface_hub")
    try:
        paths = [hub.hf_hub_download(repository, name, revision=revision) for name in FILES]
    except Exception as error:  # The client's errors have no base class in common.
        raise ModelError(
            f"The encoder {repository} could not be downloaded ({' '.join(str(error).split())}). "
            f"Check the network and the free space, or put its {', '.join(FILES)} in a folder, and "
            "name that with the setting `encoder` or the flag --encoder."
        ) from None
    return Path(paths[0]).parent


def read_pretrained(folder: Path, layers: int) -> Pretrained:
    safetensors = library("safetensors")
    try:
        config = json.loads((folder / FILES[0]).read_bytes())
        tokenizer = (folder / FILES[1]).read_text("utf-8")
        with safetensors.safe_open(folder / FILES[2], "np") as file:
            weights = _weights(file, config, layers)
        for pieces in speller_of(tokenizer).gendered():
            # The one form that is shown stands halfway between the two genders.
            weights["words"][pieces[0]] = weights["words"][pieces].mean(axis=0)
        return Pretrained(weights, tokenizer, config["num_attention_heads"])
    except Exception as error:  # Both libraries raise plain exceptions.
        raise wrong_folder(folder, error) from None


def digest_of(folder: Path) -> str:
    try:
        return " ".join(_sha256(folder / name)[:16] for name in FILES)
    except OSError as error:
        raise wrong_folder(folder, error) from None


def _sha256(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def check_folder(folder: Path, digest: str) -> None:
    wanted = EncoderSettings.digest if digest == _ROBERTA_IN_FORMAT_2 else digest
    for name, own, right in zip(FILES, digest_of(folder).split(), wanted.split(), strict=False):
        if own != right:
            raise wrong_folder(folder, f"its {name} is another, or has been changed")


def wrong_folder(folder: Path, cause: object) -> ModelError:
    return ModelError(
        f"{folder} does not hold the encoder that this model was trained on ({cause}). Give the "
        f"setting `encoder` or the flag --encoder a folder with that encoder's {', '.join(FILES)}, "
        "or leave it out to download them."
    )


def _weights(file: Any, config: dict[str, Any], layers: int) -> dict[str, Floats]:
    names = file.keys()
    prefix = next(name for name in names if name.endswith(_WORDS)).removesuffix(_WORDS)
    # RoBERTa's positions count on from its padding's number.
    first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0

    def read(name: str) -> Floats:
        return file.get_tensor(prefix + name).astype(np.float32, copy=False)

    weights = {
        "words": read(_WORDS),
        "positions": read("embeddings.position_embeddings.weight")[first_position:]
        + read("embeddings.token_type_embeddings.weight")[0],
    }
    for part in ("weight", "bias"):
        weights[f"input_norm/{part}"] = read(f"embeddings.LayerNorm.{part}")
        for layer in range(layers):
            for name, sources in _SOURCES.items():
                parts = [read(f"encoder.layer.{layer}.{source}.{part}") for source in sources]
                weights[f"{layer}/{name}/{part}"] = np.concatenate(parts).T
    return weights
