"""Prints a text file and its clusters."""

import sys
from pathlib import Path

import spacy

nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("joint_coref")
doc = nlp(Path(sys.argv[1]).read_text(encoding="utf-8"))
print(doc.text)
for key, cluster in doc.spans.items():
    if key.startswith("coref_clusters_"):
        print(f"{key}: {[mention.text for mention in cluster]}")
print()
