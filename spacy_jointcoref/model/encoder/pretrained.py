"""Reads a pretrained RoBERTa from its makers' repository on the Hub, or from a folder."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import ModelError
from .extras import library
from .pieces import WordPieces

FILES = ("config.json", "tokenizer.json", "model.safetensors")
MAPS = ("attention", "mix", "expand", "shrink")
"""The linear maps of a layer. The first gives the queries, keys and values."""

_SOURCES = {
    "attention": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "expand": ("intermediate.dense",),
    "shrink": ("output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "shrink_norm": ("output.LayerNorm",),
}
# RoBERTa keeps its first two positions for padding.
_FIRST_POSITION = 2


@dataclass(frozen=True)
class Pretrained:
    weights: dict[str, Floats]
    """By names such as "3/expand/weight". A map's weight has one row for each input."""
    tokenizer: str
    heads: int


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
    library("tokenizers")
    try:
        config, tokenizer = ((folder / name).read_text("utf-8") for name in FILES[:2])
        with safetensors.safe_open(folder / FILES[2], "np") as file:
            weights = _weights(file, layers)
        for pieces in WordPieces(tokenizer).gendered():
            # The one form that is shown stands halfway between the two genders.
            weights["words"][pieces[0]] = weights["words"][pieces].mean(axis=0)
        return Pretrained(weights, tokenizer, json.loads(config)["num_attention_heads"])
    except Exception as error:  # Both libraries raise plain exceptions.
        raise wrong_folder(folder, error) from None


def digest_of(folder: Path) -> str:
    """From a few rows of each table, which is quick."""
    safetensors, digest = library("safetensors"), hashlib.sha256()
    try:
        with safetensors.safe_open(folder / FILES[2], "np") as file:
            for name in sorted(file.keys()):
                if name.startswith("roberta.encoder.") and name.endswith("dense.weight"):
                    digest.update(file.get_slice(name)[:2].tobytes())
        for name in FILES[:2]:
            (folder / name).stat()
    except Exception as error:  # The library raises plain exceptions.
        raise wrong_folder(folder, error) from None
    return digest.hexdigest()[:16]


def check_folder(folder: Path, digest: str) -> None:
    if digest_of(folder) != digest:
        raise wrong_folder(folder, "its weights are another's")


def wrong_folder(folder: Path, cause: object) -> ModelError:
    return ModelError(
        f"{folder} does not hold the encoder that this model was trained on ({cause}). Give the "
        f"setting `encoder` or the flag --encoder a folder with that encoder's {', '.join(FILES)}, "
        "or leave it out to download them."
    )


def _weights(file: Any, layers: int) -> dict[str, Floats]:
    def read(name: str) -> Floats:
        return file.get_tensor(f"roberta.{name}").astype(np.float32, copy=False)

    weights = {
        "words": read("embeddings.word_embeddings.weight"),
        "positions": read("embeddings.position_embeddings.weight")[_FIRST_POSITION:]
        + read("embeddings.token_type_embeddings.weight")[0],
    }
    for part in ("weight", "bias"):
        weights[f"input_norm/{part}"] = read(f"embeddings.LayerNorm.{part}")
        for layer in range(layers):
            for name, sources in _SOURCES.items():
                parts = [read(f"encoder.layer.{layer}.{source}.{part}") for source in sources]
                weights[f"{layer}/{name}/{part}"] = np.concatenate(parts).T
    return weights
