"""Gives a model of format 1 the recipe that the release which wrote it implied."""

from typing import Any

from .recipe import Recipe

_NETWORKS, _REGROUPING = "spacy_jointcoref.Networks.v1", "spacy_jointcoref.Regrouping.v1"
_CLASSIFIED = "spacy_jointcoref.Classified.v1"
_PAPERS_SUGGESTERS = ("spacy_jointcoref.SentenceWindow.v1", "spacy_jointcoref.AllPairs.v1")
_NEARBY = {"name": "spacy_jointcoref.Nearby.v1", "noun_reach": 500, "pronoun_reach": 800}


def from_format_1(
    header: dict[str, Any], arrays: dict[str, Any], configured: Recipe | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Only the pipeline's config told the papers' suggesters, and their classifier's use."""
    parts = [*configured.suggesters, *configured.scorers] if configured else []
    suggesters = [part.setting for part in parts if part.name in _PAPERS_SUGGESTERS] or [_NEARBY]
    networks = sum(name.startswith("weights/hidden/") for name in arrays) - 1
    width = len(arrays["weights/hidden/0"]) if networks > 0 else 0
    of_features = {"name": _NETWORKS, "width": width, "networks": max(networks, 1)}
    scorers = [part.setting for part in parts if part.name == _CLASSIFIED] or [
        of_features | {"word_vectors": False, "weight": 1.0}
    ]
    if "weights/regrouping" in arrays:
        scorers.append({"name": _REGROUPING})

    def renamed(name: str) -> str:
        scorer = _REGROUPING if name == "weights/regrouping" else scorers[0]["name"]
        return name.replace("weights/", f"weights/{scorer}/")

    least = configured.features.min_documents if configured else 5
    recipe = {
        "finder": "spacy_jointcoref.Finder.v1",
        "suggesters": suggesters,
        "features": header["features"]["templates"] | {"min_documents": least},
        "scorers": scorers,
    }
    added = {"recipe": recipe, "values": header["features"]["values"], "thresholds": [0.5, 0.5]}
    return header | added | {"format": 2}, {renamed(name): x for name, x in arrays.items()}
