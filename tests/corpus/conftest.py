import io
from collections import Counter

import pytest
from udtools import Validator

from spacy_jointcoref.corpus import read_documents
from spacy_jointcoref.corpus.writing import encode_document, join_docs

CONLL = """\
#begin document (talk/01); part 002
talk/01→2→0→Zoë→NNP→*→-→-→-→Ann_Lee→*→(0)
talk/01→2→1→'s→POS→*→-→-→-→Ann_Lee→*→-
talk/01→2→2→dog→NN→*→-→-→-→Ann_Lee→*→(1)
talk/01→2→3→barked→VBD→*→-→-→-→Ann_Lee→*→-
talk/01→2→4→.→.→*→-→-→-→Ann_Lee→*→-

talk/01→2→0→Her→PRP$→*→-→-→-→Bob→*→*→(1|(0)
talk/01→2→1→dog→NN→*→-→-→-→Bob→*→*→1)
talk/01→2→2→-LRB-→-LRB-→*→-→-→-→Bob→*→*→-
talk/01→2→3→Rex→NNP→*→-→-→-→Bob→*→*→(2)
talk/01→2→4→-RRB-→-RRB-→*→-→-→-→Bob→*→*→-
talk/01→2→5→?→.→*→-→-→-→Bob→*→*→-

#end document
""".replace("→", "\t")

CONLLU = """\
# newdoc id = story
# global.Entity = eid-etype-head-other
# newpar
# speaker = Ann Lee
# sent_id = 1
# text = Zoë didn't go.
1→Zoë→Zoë→PROPN→NNP→_→4→nsubj→_→Entity=(e1-person-1)
2-3→didn't→_→_→_→_→_→_→_→_
2→did→do→AUX→VBD→_→4→aux→_→_
3→n't→not→PART→RB→_→4→advmod→_→_
4→go→go→VERB→VB→_→0→root→_→SpaceAfter=No
5→.→.→PUNCT→.→_→4→punct→_→_

# newpar
# sent_id = 2
# text = Her dog went
1→Her→she→PRON→PRP$→_→2→nmod→_→Entity=(e2-animal-2(e1-person-1)
2→dog→dog→NOUN→NN→Number=Sing→3→nsubj→_→Entity=e2)
3→went→go→VERB→VBD→_→0→root→_→_

""".replace("→", "\t")

JSONL = (
    '{"doc_key": "note", "sentences": [["Zoë", "left", "."], ["She", "ran"]], '
    '"clusters": [[[0, 0], [3, 3]]], "speakers": [["A", "A", "A"], ["-", "-"]], "year": 1990}\n'
)


@pytest.fixture
def samples():
    return {"conll": CONLL, "conllu": CONLLU, "jsonl": JSONL}


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(tmp_path, notes):
    """Reads text or bytes as a file with this suffix."""

    def read(content, suffix, **options):
        path = tmp_path / f"sample.{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents(path, notify=notes.append, **options))

    return read


@pytest.fixture
def losses():
    return Counter()


@pytest.fixture
def write(tmp_path, losses):
    def write(documents, target):
        path = tmp_path / f"written.{target}"
        chunks = [encode_document(item, target, i, losses) for i, item in enumerate(documents, 1)]
        path.write_bytes(b"".join(chunks))
        if target == "spacy":
            path.write_bytes(join_docs(path).to_bytes())
        return path

    return write


@pytest.fixture
def validate():
    """Runs the official validator of CoNLL-U at level 2."""

    def validate(path):
        report = io.StringIO()
        state = Validator(lang="en", level=2, output=report).validate_files([str(path)])
        assert state.passed(), report.getvalue()

    return validate
