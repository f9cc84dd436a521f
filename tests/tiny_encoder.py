"""A RoBERTa of a few thousand random weights, and an accurate model that is trained on it."""

import json
from dataclasses import asdict

import numpy as np
import pytest

from scripts.data.parsing import load
from scripts.train.encoders import mention_reader, with_encoder
from spacy_jointcoref.files.archive import pack
from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.model.encoder.merged import CACHE_VARIABLE
from spacy_jointcoref.model.encoder.pretrained import digest_of, read_pretrained
from spacy_jointcoref.model.encoder.settings import EncoderSettings
from spacy_jointcoref.model.storage import load_model

SIZE, LAYERS, POSITIONS = 32, 2, 130
_WORDS = ("he", "she", "his", "her", "the", "it", "and", "He", "She")
_MAPS = {
    **{f"attention.self.{name}": (SIZE, SIZE) for name in ("query", "key", "value")},
    "attention.output.dense": (SIZE, SIZE),
    "intermediate.dense": (2 * SIZE, SIZE),
    "output.dense": (SIZE, 2 * SIZE),
}


def _tokenizer():
    # A byte-level tokenizer spells each byte as one printable character.
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    pieces = ["<s>", "</s>", *map(chr, printable), *map(chr, range(256, 256 + 68))]
    merges = {f"Ġ{word[:n]} {word[n]}": None for word in _WORDS for n in range(len(word))}
    pieces += [merge.replace(" ", "") for merge in merges]
    spaces = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    model = {"type": "BPE", "vocab": {p: n for n, p in enumerate(pieces)}, "merges": list(merges)}
    marks = {"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 1]}
    parts = {"pre_tokenizer": spaces, "model": model, "post_processor": marks}
    return {"version": "1.0", "added_tokens": [], **parts}


def write_encoder(folder, seed=0):
    save_file = pytest.importorskip("safetensors.numpy").save_file
    tokenizer, rng = _tokenizer(), np.random.default_rng(seed)
    rows = {"word": len(tokenizer["model"]["vocab"]), "position": POSITIONS, "token_type": 1}
    weights = {
        f"embeddings.{k}_embeddings.weight": rng.normal(size=(n, SIZE)) for k, n in rows.items()
    }
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name, shape in _MAPS.items():
            weights[f"{layer}.{name}.weight"] = rng.normal(size=shape) * SIZE**-0.5
            weights[f"{layer}.{name}.bias"] = rng.normal(size=shape[0]) * 0.1
    for norm in norms:
        weights |= {
            f"{norm}.LayerNorm.weight": np.ones(SIZE),
            f"{norm}.LayerNorm.bias": np.zeros(SIZE),
        }
    folder.mkdir(exist_ok=True)
    save_file(
        {f"roberta.{k}": x.astype("f") for k, x in weights.items()}, folder / "model.safetensors"
    )
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    config = {"num_attention_heads": 2, "model_type": "roberta", "pad_token_id": 1}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


class TinyEncoder:
    def __init__(self, home, docs):
        self.home, self.docs, self.folder = home, docs, write_encoder(home / "pretrained")
        sizes = {"layers": LAYERS, "trained_layers": 1, "rank": 2, "width": 24, "window": 100}
        self.settings = EncoderSettings(digest=digest_of(self.folder), context=20, **sizes)
        self.pretrained = read_pretrained(self.folder, LAYERS)
        self.light = load_model(bundled_model())

    def trainer(self, folder):
        from spacy_jointcoref.training.encoder.trainer import EncoderTrainer

        return EncoderTrainer(self.pretrained, self.settings, folder)

    def steps(self, trainer, count):
        mentions = mention_reader().read(self.docs)
        batch = trainer.batch(mentions, self.light.suggest(mentions), self.docs)
        return [lambda: batch] * count

    def model(self):
        """A new copy, in which only the encoder's scores count."""
        return with_encoder(self.light, self.home / "weights.bin", str(self.folder))


@pytest.fixture(scope="session")
def trained_tiny(base, sample_corpus, tmp_path_factory):
    pytest.importorskip("torch", reason="training an encoder needs the extra `train`")
    tiny = TinyEncoder(
        tmp_path_factory.mktemp("tiny"), load(sample_corpus / "train.spacy", base.vocab)[:8]
    )
    trainer = tiny.trainer(tiny.home)
    weights = trainer.train(tiny.steps(trainer, 60), rate=8, progress=False)
    header = {"settings": asdict(tiny.settings), "trained_on": ["sample"]}
    (tiny.home / "weights.bin").write_bytes(pack(header, weights))
    return tiny


@pytest.fixture
def tiny(trained_tiny, tmp_path, monkeypatch):
    """With an empty cache."""
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    return trained_tiny
