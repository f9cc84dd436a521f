"""Each learner against its definition, written out with dense matrices and plain loops."""

import numpy as np
import pytest
from scipy.special import expit, logit

from spacy_jointcoref import CorefError
from spacy_jointcoref.decoders.best_first import BestFirst
from spacy_jointcoref.decoders.edges import EdgeConstrained
from spacy_jointcoref.decoders.ilp import Ilp
from spacy_jointcoref.papers.anaphoricity import called_anaphoric
from spacy_jointcoref.papers.instances import pair_instances
from spacy_jointcoref.papers.local_perceptron import LocalPerceptron
from spacy_jointcoref.papers.maxent import MaxEnt
from spacy_jointcoref.papers.mira import Mira
from spacy_jointcoref.papers.structured_perceptron import StructuredPerceptron
from spacy_jointcoref.pipeline.registered import make_latent_tree

CHAIN = "[Anna Hale|1] met [Tom|2]. [Hale|1] paid [him|2]. Then [the woman|1] left."
PASSES = 3


def weights_of(model, *groups):
    return np.concatenate([model.layers[0].get_param(f"linear_{group}") for group in groups])


def edges_of(batch):
    """For each mention, its edges as (antecedent, features, is right), from the root backwards."""
    graph, labels = batch.graph, batch.gold.labels
    of_roots, of_pairs = (graph.inputs[group].toarray() for group in ("mention", "pair"))
    for mention, features in enumerate(of_roots):
        pairs = np.flatnonzero(graph.i == mention)[::-1]
        right = labels[graph.j[pairs]] == labels[mention]
        yield [
            (-1, np.append(features, np.zeros(of_pairs.shape[1])), not right.any()),
            *(
                (graph.j[pair], np.append(0 * features, of_pairs[pair]), is_right)
                for pair, is_right in zip(pairs, right, strict=True)
            ),
        ]


def test_instances_have_the_closest_antecedent_and_every_wrong_one(system, batch_for, examples_of):
    batch = batch_for(system("song_local").model, examples_of(CHAIN))
    pairs = pair_instances(batch)
    of_last = pairs.i == 4
    assert dict(zip(pairs.j[of_last], pairs.positive[of_last], strict=True)) == {
        1: False,
        2: True,
        3: False,
    }
    every = pair_instances(batch, every_antecedent=True)
    assert every.j[(every.i == 4) & every.positive].tolist() == [0, 2]


@pytest.mark.parametrize("decoder", [None, BestFirst(), Ilp()])
def test_mira_puts_gold_ahead_by_the_false_atoms(decoder, system, batch_for, examples_of):
    model = system("song_local").model
    batch = batch_for(model, examples_of(CHAIN))
    atoms = pair_instances(batch)
    # Every atom scores above 0, so all are true unless best-first keeps one for each mention.
    before = np.random.default_rng(0).random(atoms.inputs.shape[1])
    model.layers[0].set_param("linear_pair", before.astype(np.float32))
    true = np.ones(len(atoms.i), dtype=bool)
    if isinstance(decoder, BestFirst):
        scores = atoms.inputs @ before
        true = scores == [scores[atoms.i == i].max() for i in atoms.i]
    errors = atoms.positive * 1.0 - true
    loss = Mira(decoder).update(model, batch)
    assert loss == np.count_nonzero(errors)
    after = weights_of(model, "pair")
    assert errors @ (atoms.inputs @ after) == pytest.approx(loss, rel=1e-4)
    direction = atoms.inputs.T @ errors
    step = (after - before) @ direction / (direction @ direction)
    np.testing.assert_allclose(after - before, step * direction, atol=1e-5)


def test_mira_keeps_transitivity_in_training(system, batch_for, examples_of):
    model = system("song_local").model
    losses = []
    for decoder in (None, Ilp()):
        batch = batch_for(model, examples_of("[Anna|1] gave [a dog|2] [it|2]. [Anna|1] left."))
        # One false atom joins Anna and the dog, which transitivity cannot afford.
        scores = [1, -5, 4, 9, -1, -1]
        weights = np.linalg.lstsq(pair_instances(batch).inputs.toarray(), scores, rcond=None)[0]
        model.layers[0].set_param("linear_pair", weights.astype(np.float32))
        losses.append(Mira(decoder).update(model, batch))
    assert losses == [1, 0]


def test_maxent_reaches_its_optimum_and_applies_the_threshold(system, batch_for, gold_examples):
    model = system("song_maxent_bf").model
    batch = batch_for(model, gold_examples)
    pairs = pair_instances(batch)
    MaxEnt(variance=2.0, threshold=0.5).update(model, batch)
    weights = weights_of(model, "pair")
    gradient = pairs.inputs.T @ (expit(pairs.inputs @ weights) - pairs.positive) + weights / 2
    at_zero = pairs.inputs.T @ (0.5 - pairs.positive)
    assert np.abs(gradient).max() < 1e-3 * np.abs(at_zero).max()
    MaxEnt(variance=2.0, threshold=0.2).update(model, batch)
    shift = pairs.inputs @ (weights_of(model, "pair") - weights)
    np.testing.assert_allclose(shift, -logit(0.2), atol=0.05)


def test_maxent_refuses_a_second_batch(system, gold_examples):
    resolver = system("song_maxent_bf")
    resolver.initialize(lambda: gold_examples, from_scratch=True)
    resolver.update(gold_examples[:2])
    with pytest.raises(CorefError, match=r"training\.batcher"):
        resolver.update(gold_examples[2:4])


def averaged_binary_perceptron(inputs, positive):
    weights, history = np.zeros(inputs.shape[1]), []
    for _ in range(PASSES):
        for features, label in zip(inputs.toarray(), positive, strict=True):
            if (weights @ features > 0) != label:
                weights = weights + (features if label else -features)
            history.append(weights)
    return np.mean(history, axis=0)


def test_the_local_pipeline_is_two_averaged_perceptrons(system, batch_for, gold_examples):
    model = system("lassalle_pipe_local").model
    batch = batch_for(model, gold_examples[:10])
    for _ in range(PASSES):
        LocalPerceptron().update(model, batch)
    pairs, labels = pair_instances(batch), batch.gold.labels.tolist()
    new = [label not in labels[:number] for number, label in enumerate(labels)]
    assert len(pairs.i) > 64
    for group, expected in (
        ("pair", averaged_binary_perceptron(pairs.inputs, pairs.positive)),
        ("mention", averaged_binary_perceptron(batch.graph.inputs["mention"], new)),
    ):
        np.testing.assert_allclose(weights_of(model, group), expected, atol=1e-5)


def test_the_local_joint_model_updates_after_each_mention(system, batch_for, gold_examples):
    model = system("lassalle_joint_local").model
    batch = batch_for(model, gold_examples[:10])
    weights, history = weights_of(model, "mention", "pair"), []
    for _ in range(PASSES):
        LocalPerceptron().update(model, batch)
        for edges in edges_of(batch):
            closest = next(edge for edge in edges if edge[2])
            offered = [edge for edge in edges if edge is closest or not edge[2]]
            weights = weights + closest[1] - max(offered, key=lambda e: weights @ e[1])[1]
            history.append(weights)
    expected = np.mean(history, axis=0)
    np.testing.assert_allclose(weights_of(model, "mention", "pair"), expected, atol=1e-5)


def test_the_structured_joint_model_follows_figure_3(system, batch_for, gold_examples):
    model = system("lassalle_joint_struct").model
    batch = batch_for(model, gold_examples[:10])
    weights, history = weights_of(model, "mention", "pair"), []
    for _ in range(2 * PASSES):
        StructuredPerceptron(BestFirst()).update(model, batch)
        change = 0
        for edges in edges_of(batch):
            true = max((edge for edge in edges if edge[2]), key=lambda e: weights @ e[1])
            change += true[1] - max(edges, key=lambda e: weights @ e[1] + (e is not true))[1]
        history.append(weights := weights + change)
    expected = np.mean(history, axis=0)
    np.testing.assert_allclose(weights_of(model, "mention", "pair"), expected, atol=1e-5)


def test_constraints_bind_in_training(system, batch_for, examples_of):
    model = system("lassalle_joint_constr").model
    examples = examples_of("[Paris|1] is big. We like [Paris|1].")
    changed = []
    for rules in ((), ("repeated_proper_noun",)):
        StructuredPerceptron(EdgeConstrained()).update(model, batch_for(model, examples, rules))
        changed.append(weights_of(model, "mention", "pair").any())
    assert changed == [True, False]


def test_a_pipeline_links_at_a_negative_score_and_only_anaphors(system, examples_of):
    examples = examples_of("[Anna|1] met [Tom|2]. [She|1] paid [him|2].")
    resolver = system("lassalle_pipe_struct")
    resolver.initialize(lambda: examples, from_scratch=True)
    for _ in range(10):
        resolver.update(examples)
    for sign in (-1, 1):
        size = len(resolver.model.layers[0].get_param("linear_pair"))
        resolver.model.layers[0].set_param("linear_pair", np.full(size, sign, dtype=np.float32))
        doc = resolver(examples[0].predicted.copy())
        groups = [group for key, group in doc.spans.items() if key.startswith("coref_clusters")]
        assert {span.text for group in groups for span in list(group)[1:]} == {"She", "him"}


@pytest.mark.parametrize("learner", [LocalPerceptron(), StructuredPerceptron(BestFirst())])
def test_bestfirst_takes_the_verdict_as_a_feature(learner, system, batch_for, gold_examples):
    model = system("lassalle_bestfirst_struct").model
    batch = batch_for(model, gold_examples)
    for _ in range(10):
        learner.update(model, batch)
    graph = batch.graph
    scores, anaphoric = model.predict(graph), called_anaphoric(model.layers[0], graph)[graph.i]
    bonus = scores.pairs - graph.inputs["pair"] @ weights_of(model, "pair")
    assert not scores.roots.any()
    assert bonus[anaphoric].any() and not anaphoric.all() and not bonus[~anaphoric].any()


def test_starting_again_forgets_the_last_training(system, gold_examples):
    resolver, results = system("song_joint_bf"), []
    for _ in range(2):
        resolver.initialize(lambda: gold_examples, from_scratch=True)
        for example in gold_examples[:4]:
            resolver.update([example])
        results.append(weights_of(resolver.model, "pair"))
    np.testing.assert_array_equal(*results)


def test_a_learner_and_a_model_that_do_not_fit_are_an_error(system, batch_for, gold_examples):
    deep, classified = (
        system("song_local", model__width=4).model,
        system("lassalle_pipe_local").model,
    )
    with pytest.raises(CorefError, match="width = 0"):
        Mira(None).update(deep, batch_for(deep, gold_examples[:2]))
    with pytest.raises(CorefError, match="LocalPerceptron"):
        make_latent_tree().update(classified, batch_for(classified, gold_examples[:2]))
