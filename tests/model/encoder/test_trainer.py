from dataclasses import asdict, replace

import numpy as np
import pytest

from scripts.train.encoders import with_encoder
from scripts.train.fit_student import exported, steps_of, stored
from scripts.train.label import label
from spacy_jointcoref.decoders.best_first import best_antecedents
from spacy_jointcoref.files.archive import pack
from spacy_jointcoref.model.encoder.pieces import SHAPES
from spacy_jointcoref.model.encoder.small import SmallTransformer
from spacy_jointcoref.model.encoder.transformer import Transformer, quantised
from spacy_jointcoref.model.encoder.windows import Window
from spacy_jointcoref.text.clusters import write_clusters
from spacy_jointcoref.training.gold import LINKS


def window_of(pieces):
    places = np.arange(len(pieces))
    return Window(pieces, places % SHAPES, slice(0, len(pieces)), 0, places, places)


def test_onnx_and_torch_compute_the_same_layer(tiny, tmp_path):
    import torch

    from spacy_jointcoref.training.encoder.low_rank import LowRankLayers

    learned, weights = tiny.model().encoder.learned, tiny.pretrained.weights
    window, layers = (
        window_of(np.arange(40)),
        LowRankLayers(tiny.pretrained, tiny.settings, tmp_path),
    )
    layers.prepare([window])
    layers._drop = lambda x: x
    tensors = {name: torch.tensor(array) for name, array in learned.items()}
    expected = layers([window], tensors, window.pieces)[0][:40].numpy()
    merged, _ = Transformer(quantised(weights, learned), 2, 2)(window, window.pieces[:0])
    unchanged, _ = Transformer(weights, 2, 2)(window, window.pieces[:0])
    assert np.abs(merged - expected).mean() < 0.03 < np.abs(unchanged - expected).mean()


def test_numpy_reads_one_window_as_torch_reads_it_among_others(tiny):
    import torch

    from scripts.train.student.layers import StudentLayers

    layers = StudentLayers(tiny.pretrained, tiny.settings)
    layers._drop, learned = (lambda x: x), layers.initial()
    learned["shapes"] += torch.linspace(-1, 1, SHAPES * 32).view(32, SHAPES).T.cos()
    windows = [window_of(np.arange(first, first + 20)) for first in (0, 50)]
    expected = layers(windows, learned, np.arange(3))[0][20:40].numpy()
    arrays = {name: weight.numpy() for name, weight in learned.items()}
    arrays = stored(arrays | {"words": tiny.pretrained.weights["words"]}) | {"heads": 2}
    found, _ = SmallTransformer(arrays, 2, 1)(windows[1], np.arange(3))
    assert np.abs(found - expected).mean() < 0.02


def test_a_student_learns_its_teachers_links_with_no_labels(tiny, base, tmp_path):
    from scripts.train.student.trainer import StudentTrainer

    teacher, docs = tiny.model(), list(base.pipe(doc.text for doc in tiny.docs[:4]))
    for doc in docs:
        write_clusters(doc, [], scope=LINKS)
    label(teacher, "own", docs, tmp_path)
    settings = replace(tiny.settings, is_small=True, context=0)
    trainer = StudentTrainer(tiny.pretrained, settings, tmp_path / "round")
    (step,) = steps_of(trainer, list((tmp_path / "own").glob("*.npz")))
    batch = step()
    trainer.start_from(teacher.encoder.learned, [batch], 48)
    weights = trainer.train([lambda: batch] * 40, rate=8, progress=False)
    header = {"settings": asdict(settings), "trained_on": []}
    (file := tmp_path / "bin").write_bytes(
        pack(header, exported(weights, tiny.pretrained, settings))
    )

    def choices(model):
        graph = model.space.graph(model.read(docs), *batch.candidates)
        roots = np.zeros(len(graph.mentions))
        return best_antecedents(graph.i, graph.j, model.encoder.gains(graph), roots)

    taught, learned = choices(teacher), choices(with_encoder(tiny.light, file, ""))
    assert (taught >= 0).sum() > 10
    assert (learned == taught)[taught >= 0].mean() > 0.7


def test_an_integer_map_gives_the_float_maps_output_and_gradient(tiny):
    import torch

    from spacy_jointcoref.training.encoder.integer_maps import IntegerMap

    learned, weights = tiny.model().encoder.learned, tiny.pretrained.weights
    weight, bias = (torch.tensor(weights[f"0/expand/{part}"]) for part in ("weight", "bias"))
    torch.manual_seed(0)
    x = torch.randn(8, len(weight), requires_grad=True)
    # Each word's gradient is a tenth of the one before, and none may be rounded away.
    upstream = torch.randn(8, len(bias)) * 0.1 ** torch.arange(8)[:, None]
    outputs = IntegerMap(quantised(weights, learned), "0/expand")(x), x @ weight + bias
    gradients = [torch.autograd.grad(output, x, upstream)[0] for output in outputs]
    for found, expected in (outputs, gradients):
        assert ((found - expected).norm(dim=1) / expected.norm(dim=1)).max() < 0.05


def test_training_goes_on_from_its_checkpoint(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_jointcoref.training.encoder.trainer._STEPS_A_CHECKPOINT", 2)
    monkeypatch.setattr("spacy_jointcoref.training.encoder.trainer._WINDOWS_MEASURED", 1)
    first, second = tiny.trainer(tmp_path), tiny.trainer(tmp_path)
    step, taken = tiny.steps(first, 1)[0], []

    def killed():
        raise KeyboardInterrupt

    def counted():
        taken.append(1)
        return step()

    with pytest.raises(KeyboardInterrupt):
        first.train([step] * 5 + [killed], progress=False)
    second.train([counted] * 6, progress=False)
    assert len(taken) == 2
