# The public names, each with its home.
from .batch.annotating import annotate_files as annotate_files
from .decoders.problem import Problem as Problem
from .decoders.problem import Solution as Solution
from .english.mentions.filters import mention_filter as mention_filter
from .english.mentions.table import Mentions as Mentions
from .errors import ConstraintError as ConstraintError
from .errors import CorefError as CorefError
from .errors import FormatError as FormatError
from .errors import ModelError as ModelError
from .errors import NotEnglishWarning as NotEnglishWarning
from .errors import SolverError as SolverError
from .model.features.registry import mention_feature as mention_feature
from .model.features.registry import pair_feature as pair_feature
from .model.scores import Gradient as Gradient
from .model.scores import Scores as Scores
from .pipeline.resolver import Resolver as Resolver
from .render.html import render_html as render_html
from .resolving.explanation import Candidate as Candidate
from .resolving.explanation import Explanation as Explanation
from .results.chunks import Chunk as Chunk
from .results.chunks import resolve_chunks as resolve_chunks
from .results.collection import LinkedEntity as LinkedEntity
from .results.collection import link_entities as link_entities
from .results.entity import Entity as Entity
from .results.entity import find_entities as find_entities
from .results.quotations import Quotation as Quotation
from .results.resolved import Edit as Edit
from .results.resolved import ResolvedText as ResolvedText
from .results.resolved import resolve_text as resolve_text
from .results.turn import resolve_turn as resolve_turn
from .text.long_texts import parse_and_resolve as parse_and_resolve

__version__: str
