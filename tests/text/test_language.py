import warnings

import pytest

from spacy_jointcoref.errors import NotEnglishWarning


@pytest.mark.parametrize(
    "text",
    [
        "Juan vino ayer. Yo he hablado con Juan.",
        "Anna ist hier. Komm her, sagte sie zu Anna.",
        "Peter kom hjem i går, og han er her med Anna.",
        "Иван пришёл домой и лёг спать.",
    ],
)
def test_another_language_gets_one_warning_and_no_names(nlp, text):
    with pytest.warns(NotEnglishWarning, match="does not look English") as caught:
        doc = nlp(text)
    assert len(caught) == 1
    assert doc._.coref_resolved == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Juan de la Cruz visited Los Angeles.",
        "lol ok brb",
        "Metformin 500 mg orally, twice daily",
        'Laura said "je ne sais pas". Then she left the room with her bag.',
    ],
)
def test_english_gets_no_warning(nlp, text):
    with warnings.catch_warnings():
        warnings.simplefilter("error", NotEnglishWarning)
        assert "coref_info" in nlp(text).spans
