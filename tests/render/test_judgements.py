"""After any series of edits, the saved judgements are the user's, and agree with the entities."""

import random
from importlib.resources import files

import pytest

from spacy_jointcoref.corpus.chains import join_chains

WORDS = [(2 * n, 2 * n + 1) for n in range(9)]
ACTIONS = "same different move move merge split remove add resize".split()
SOURCES = "".join(
    files("spacy_jointcoref.render").joinpath(f"{name}.js").read_text("utf-8")
    for name in ("page", "text", "history", "corrections")
)
# Picks each edit's mentions as the page does, and gives the record after each.
PLAY = """([source, newer, plan]) => {
    const history = new EditHistory();
    const corrections = new Corrections(source, history);
    const steps = [];
    for (const [action, ...picks] of plan) {
        let [mention, other] = picks.map((pick) => corrections.span(...pick));
        if (["same", "different", "split"].includes(action)) {
            other = corrections.has(mention) && corrections.antecedentOf(mention);
        }
        if (action === "remove") other = corrections.partnerOf(mention);
        const isPossible = {
            add: !corrections.has(mention),
            remove: corrections.has(mention),
            resize: corrections.has(mention) && corrections.chainOf(other).length === 1,
        }[action] ?? [mention, other].every((one) => corrections.has(one));
        const isOne = ["move", "merge"].includes(action) && corrections.corefer(mention, other);
        if (!isPossible || isOne) continue;
        history.record({}, () => corrections.apply(action, mention, action !== "add" && other));
        const withdrawn = corrections.withdrawn.map((l) => [l.antecedent, l.anaphor].map(extentOf));
        steps.push({ ...corrections.toRecord(), withdrawn });
    }
    const reopened = [source, newer].map((page) => {
        const again = new Corrections(page, history);
        history.record({}, () => again.restore(corrections.toRecord()));
        return again.toRecord();
    });
    return [steps, ...reopened];
}"""


def source(rng):
    entities = [rng.randint(1, 3) for _ in WORDS]
    mentions = [
        {"at": at, "entity": entity if entities.count(entity) > 1 else None}
        for at, entity in zip(WORDS, entities, strict=True)
    ]
    return {"id": "d", "text": "a b c d e f g h i", "names": {}, "mentions": mentions}


def judgements(record):
    return {(tuple(x["antecedent"]), tuple(x["anaphor"])): x["right"] for x in record["links"]}


def assert_agreement(record):
    entity = {(m["start"], m["end"]): e["id"] for e in record["entities"] for m in e["mentions"]}
    for (earlier, later), right in judgements(record).items():
        assert (entity.get(earlier, -1) == entity.get(later, -2)) == right


def is_contradictory(links):
    chains = join_chains(pair for pair, right in links.items() if right)
    return any({*pair} <= {*chain} for chain in chains for pair in links if not links[pair])


@pytest.mark.parametrize("seed", range(4))
def test_any_series_of_edits(show, seed):
    page, rng, withdrawals = (
        show('<script id="data" type="text/plain">0</script>'),
        random.Random(seed),
        0,
    )
    page.evaluate(f"() => {{ {SOURCES}; window.play = {PLAY}; }}")
    for _ in range(25):
        plan = [(rng.choice(ACTIONS), *rng.sample(WORDS, 2)) for _ in range(25)]
        steps, same, newer = page.evaluate("x => play(x)", [source(rng), source(rng), plan])
        before = {}
        for record in steps:
            assert_agreement(record)
            action, *ends = record["edits"][-1]
            ends, after = list(map(tuple, ends)), judgements(record)
            stated = {tuple(sorted(ends)): action in ("same", "move", "merge")}
            if action == "resize":
                moved = {ends[0]: ends[1]}
                stated = {
                    tuple(sorted(moved.get(x, x) for x in pair)): before[pair] for pair in before
                }
                assert after.keys() <= stated.keys()
            else:
                assert after.items() <= before.items() | stated.items()
                assert len(ends) == 1 or stated.items() <= after.items()
                lost = dict(before.items() - after.items())
                assert lost.keys() <= {tuple(map(tuple, pair)) for pair in record.pop("withdrawn")}
                if lost and action in ("same", "different", "split"):
                    assert stated.keys() & lost.keys() or is_contradictory(before | stated)
                withdrawals += len(lost)
            before = after
        assert (same["entities"], same["links"]) == (steps[-1]["entities"], steps[-1]["links"])
        assert_agreement(newer)
        assert newer["links"] == steps[-1]["links"]
    assert withdrawals
