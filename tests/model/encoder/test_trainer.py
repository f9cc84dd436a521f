import numpy as np
import pytest

from spacy_jointcoref.model.encoder.transformer import Transformer, quantised
from spacy_jointcoref.pipeline.parts import ENCODER


def test_onnx_and_torch_compute_the_same_layer(tiny):
    import torch

    from spacy_jointcoref.training.encoder.layers import UpperLayers

    learned, weights = (
        tiny.model().scorers[ENCODER].attrs["encoder"].learned,
        tiny.pretrained.weights,
    )
    pieces = np.arange(40)
    lower, _ = Transformer(weights, 2, 1)(pieces, pieces[:0])
    layers = UpperLayers(tiny.pretrained, tiny.settings, "cpu")
    layers._drop = lambda x: x
    tensors = {name: torch.tensor(array) for name, array in learned.items()}
    expected = layers([torch.tensor(lower)], tensors, pieces)[0][:40].numpy()
    merged, _ = Transformer(quantised(weights, learned), 2, 2)(pieces, pieces[:0])
    unchanged, _ = Transformer(weights, 2, 2)(pieces, pieces[:0])
    assert np.abs(merged - expected).mean() < 0.03 < np.abs(unchanged - expected).mean()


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
