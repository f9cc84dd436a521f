"""Short reports in which an unusual description means the firm, as records with offsets."""

import random
import re

_FIRMS = """
    Halvorsen_Marine Tessaro Brightwell_Foods Okonkwo_Logistics Vantry_Systems Pellam_Mills Zorvex
    Calloway_Energy Lindqvist_Paper Marrowby Ashgrove_Capital Nordane
"""
_PEOPLE = ("Ingrid Sall", "Tom Achebe", "Maria Quint", "Omar Reyes")
_OPENINGS = (
    "[{firm}] opened a plant near Leeds in March.",
    "On Monday, [{firm}] cut prices for the third time.",
    "Shares in [{firm}] rose after a strong quarter.",
    "{person} has advised [{firm}] since spring.",
    "Regulators in Oslo fined [{firm}] last week.",
)
_FILLERS = ("", "Demand was weak in Spain.", "Costs are still rising.", "The winter was mild.")
_CLOSINGS = (
    "[The {noun}] now expects higher sales.",
    "Analysts think that [the {noun}] will hire more staff.",
    "Suppliers were told that [the {noun}] would pay early.",
    "A union has criticised [the {noun}].",
    "[The {noun}] declined to comment.",
)


def reports(noun, seed=0):
    """Twelve, each about another firm."""
    rng, records = random.Random(seed), []
    for firm in rng.sample(_FIRMS.split(), 12):
        marked = " ".join(filter(None, map(rng.choice, (_OPENINGS, _FILLERS, _CLOSINGS))))
        marked = marked.format(firm=firm.replace("_", " "), person=rng.choice(_PEOPLE), noun=noun)
        found = enumerate(re.finditer(r"\[.*?\]", marked))
        cluster = [[each.start() - 2 * n, each.end() - 2 * n - 2] for n, each in found]
        records.append({"text": re.sub(r"[][]", "", marked), "clusters": [cluster]})
    return records


def is_linked(nlp, record):
    (firm, description), doc = record["clusters"][0], nlp(record["text"])
    entity = doc.char_span(*description)._.coref_entity
    return entity is not None and any(firm[0] <= m.root.idx < firm[1] for m in entity.mentions)
