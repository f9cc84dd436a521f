import pytest

from spacy_jointcoref.english.names.entity_names import usual_name


@pytest.mark.parametrize(
    ("names", "is_person", "expected"),
    [
        (["Ann Lee", "Ms Lee", "Ms Lee", "Ms Lee"], True, "Ann Lee"),
        (["Lee", "Ann Lee"], True, "Ann Lee"),
        (["Lee"] * 9 + ["Upper Lee"], True, "Lee"),
        (["ACME", "Acme", "ACME"], False, "Acme"),
        (["Acme Mills", "Acme", "Acme"], False, "Acme Mills"),
        (["the Road Design Agency", "the RDA", "RDA"], False, "the Road Design Agency"),
        (["Leeds", "Leeds", "Leeds Market"], False, "Leeds"),
    ],
)
def test_the_most_used_name_in_its_full_form(names, is_person, expected):
    assert usual_name(names, is_person) == expected
