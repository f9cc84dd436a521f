"""What the bundled weights get right on plain texts. The cases are model-labelled."""

import numpy as np
import pytest
from spacy.tokens import Doc

from scripts.data.sample import unmark
from scripts.data.sources import litbank
from spacy_jointcoref import resolve_text
from spacy_jointcoref.text.clusters import read_clusters

CASES = {
    "agreement": "[James|1] emailed [Olivia|2] on Monday. [She|2] answered [him|1] the next day.",
    "number": "[The tourists|1] photographed [the tower|2]. [It|2] impressed [them|1].",
    "unfamiliar name": "[Aigerim Nurlanova|1] runs a farm near Almaty. [She|1] keeps sheep.",
    "singular they": "[The applicant|1] said that [they|1] would call back.",
    "singular they with a name": "[Alex|1] finished [their|1] essay. [They|1] left early.",
    "nested": "[Tom|1] visited [[his|1] sister|2]. [She|2] was ill.",
    "cataphora": "After [she|1] finished school, [Emily|1] joined the navy.",
    "reflexive": "Anna said that [Julia|1] blamed [herself|1].",
    "binding": "The lawyer greeted [the baker|1] and handed [her|1] a form.",
    "empty it": "We took the car. It is hard to find a taxi here.",
    "one surname": "[Maria Lopez|1] hired [Carlos Lopez|2]. [Carlos Lopez|2] likes [her|1].",
    "whole clusters": "[Mr Hale|1] came in. [Hale|1] sat down beside [Margaret|2]. [She|2] smiled.",
    "ordinals": "[The first plan|1] won. The second plan lost. We chose [the first plan|1].",
    "opposites": "The northern route is short. The southern route is safe.",
    "nationalities": "The French team arrived. The German team left.",
    "one modifier in two forms": "[The north gate|1] was shut. We waited at [the northern gate|1].",
    "years": "The 2019 report praised the firm. The 2021 report did not.",
    "two owners": "Anna's house is big. Tom's house is small.",
    "a longer place name": "New York is larger than York.",
    "acronym": "[The European Central Bank|1] raised rates. [The ECB|1] expects lower inflation.",
    "description": "[Toyota|1] recalled the cars. [The company|1] apologised.",
    "coordination": "[Anna and Ben|1] opened a cafe. [They|1] work long hours.",
    "two quotations": "“[I|1] agree,” said [Tom|1]. “[I|2] do not,” said [Harry|2].",
    "a quoted surname": (
        "[Helen Ward|1] met [Tom Reed|2] on Friday. [Reed|2] was late, and [he|2] apologised. "
        '"[I|1] did not mind," [Ward|1] told reporters.'
    ),
    "vocative": "Are [you|1] ready, [Lucy|1]?",
    "transcript": "[JOHN|1]: [I|1] am leaving.\n[MARY|2]: [I|2] will miss [you|1].",
    "lower case": "i ordered [a pizza|1] but [it|1] never came",
}


def offsets(doc):
    return [[(span.start_char, span.end_char) for span in group] for group in read_clusters(doc)]


@pytest.mark.parametrize("marked", CASES.values(), ids=CASES)
def test_plain_texts(nlp, marked):
    case = unmark(marked, "case")
    assert offsets(nlp(case.text)) == sorted(case.clusters)


@pytest.mark.parametrize("job", ["surgeon", "secretary", "plumber", "receptionist"])
def test_a_job_takes_he_and_she_alike(nlp, job):
    he, she = (nlp(f"The {job} locked the door. {pronoun} went home.") for pronoun in ("He", "She"))
    assert he._.coref_resolved == she._.coref_resolved
    assert he.spans["coref_clusters_1"][0].text == f"The {job}"
    assert he.spans["coref_clusters_1"].attrs["mentions"][1][-1] == pytest.approx(
        she.spans["coref_clusters_1"].attrs["mentions"][1][-1]
    )


def test_doubt_carries_down_a_run_of_pronouns(nlp):
    doc = nlp("Anna met Laura. She smiled. She waved her hand.")
    first, *later = (edit.confidence for edit in resolve_text(doc, min_confidence=0).edits)
    assert first < 0.99
    assert max(later) <= first + 0.1


@pytest.mark.parametrize("decoder", ["best_first", "constrained", "ilp"])
def test_across_a_long_text_a_name_holds_and_a_noun_does_not(base, component, clusters, decoder):
    chapter = base("Helen Ward entered the kitchen. She lit the stove.\n\n")
    filler = base("Rain fell all day, and nobody spoke. " * 10 + "\n\n")
    doc = Doc.from_docs([chapter, *[filler] * 30, chapter], exclude=["tensor"])
    found = clusters(component(decoder=decoder)(doc))
    assert ["Helen Ward", "She"] * 2 in found
    assert ["the kitchen"] * 2 not in found


def test_one_head_is_never_used_with_two_boundaries(nlp, shared_data):
    doc = nlp(litbank(shared_data, "train")[0].text)
    heads = [
        span.start + stored[0]
        for group in read_clusters(doc)
        for span, stored in zip(group, group.attrs["mentions"], strict=True)
        if not doc[span.start + stored[0]].conjuncts
    ]
    assert len(heads) == len(set(heads)) > 100


def test_an_apposition_does_not_split_its_antecedents_confidence(nlp):
    doc = nlp("Her colleague Tobias Lindgren handles releases. He says so.")
    explanation = nlp.get_pipe("joint_coref").explain(doc[7:8])
    odds = {
        str(c.span): np.exp(c.score - c.contributions.get("eagerness", 0))
        for c in explanation.candidates
    }
    wide, narrow = (value for span, value in odds.items() if "Lindgren" in span)
    assert explanation.confidence == pytest.approx((wide + narrow) / sum(odds.values()), abs=0.01)
