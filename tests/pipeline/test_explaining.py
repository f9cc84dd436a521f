import pytest

from scripts.data.sample import read_sample

TEXT = "Helen met Simon. She sent him a letter. It is important to pay $9,000."


@pytest.mark.parametrize("decoder", ["best_first", "constrained", "ilp"])
def test_contributions_add_up_and_the_choice_is_the_docs(base, component, decoder):
    resolver = component(decoder=decoder)
    doc = resolver(base("\n\n".join(item.text for item in read_sample("train"))))
    cluster_of = {
        (span.start, span.end): key
        for key, group in doc.spans.items()
        if key.startswith("coref_clusters")
        for span in group
    }
    explanations = resolver.explain_all(doc)
    assert sum(each.antecedent is not None for each in explanations) > 40
    for each in explanations:
        for candidate in each.candidates:
            assert sum(candidate.contributions.values()) == pytest.approx(candidate.score, abs=1e-3)
        assert 0 <= each.confidence <= 1
        if each.antecedent is not None:
            mention, antecedent = ((s.start, s.end) for s in (each.mention, each.antecedent))
            assert cluster_of[mention] == cluster_of[antecedent]


def test_the_antecedent_and_the_runners_up(nlp, phrase):
    doc = nlp(TEXT)
    explanation = nlp.get_pipe("joint_coref").explain(phrase(doc, "She"))
    assert explanation.antecedent.text == "Helen"
    assert {str(c.span) for c in explanation.candidates[1:]} == {"Simon", "None"}
    assert "antecedent.role=subject" in explanation.candidates[0].contributions
    assert str(explanation).startswith("'She' -> 'Helen'")


@pytest.mark.parametrize(
    ("words", "reason"), [("It", "pleonastic_it"), ("$9,000", "numbers"), ("sent", "not_found")]
)
def test_why_a_phrase_is_no_mention(nlp, phrase, words, reason):
    assert nlp.get_pipe("joint_coref").explain(phrase(nlp(TEXT), words)).dropped_by == reason


@pytest.mark.parametrize("key", ["coref_must_link", "coref_cannot_link"])
def test_the_constraint_that_decided(nlp, phrase, key):
    doc = nlp(TEXT)
    other = phrase(doc, "Simon" if "must" in key else "Helen")
    doc.spans[key] = [other, phrase(doc, "She")]
    explanation = nlp.get_pipe("joint_coref").explain(phrase(doc, "She"))
    assert explanation.constraint == "user_links"
    assert (str(explanation.antecedent) == other.text) == ("must" in key)


def test_a_mention_outvoted_by_its_must_links_names_the_rule(base, component, phrase):
    doc = base("Helen met Susan at the gate. She smiled. Then Susan left.")
    doc.spans["coref_must_link"] = [phrase(doc, "She"), phrase(doc, "Susan", 1)]
    explanation = component(weights="light", rules=[]).explain(phrase(doc, "She"))
    assert explanation.antecedent == phrase(doc, "Susan")
    assert explanation.constraint == "user_links"
