import warnings

import pytest

from spacy_jointcoref.errors import NotEnglishWarning


@pytest.mark.parametrize(
    "text",
    [
        "Juan vino ayer. Yo he hablado con Juan.",
        "Anna ist hier. Komm her, sagte sie zu Anna.",
        "Peter kom hjem i går, og han er her med Anna.",
        "田中さんは東京に住んでいます。彼は毎日電車で会社に行きます。",
        "राम दिल्ली में रहता है। वह एक शिक्षक है।",
        "DAS AUTO GEHÖRT PETER. DER MANN FÄHRT ES GERN UND ER IST FROH.",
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
        "Li Na (李娜) won. He smiled.",
        "DO NOT PARK IN FRONT OF LA CASA DEL SOL.",
        "Metformin 500 mg orally, twice daily",
        'Laura said "je ne sais pas". Then she left the room with her bag.',
    ],
)
def test_english_gets_no_warning(nlp, text):
    with warnings.catch_warnings():
        warnings.simplefilter("error", NotEnglishWarning)
        assert "coref_info" in nlp(text).spans
