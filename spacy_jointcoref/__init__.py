"""English coreference resolution for spaCy: `nlp.add_pipe("joint_coref")`."""

import sys
from importlib import import_module

import lazy_loader

__version__ = "0.3.0"

# Every spaCy process imports this package, so the names in __init__.pyi load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# For a program that reads a DocBin. Only if spaCy is loaded, so that the command starts quickly.
if "spacy.tokens.doc" in sys.modules:
    import_module(".pipeline.extensions", __name__)
