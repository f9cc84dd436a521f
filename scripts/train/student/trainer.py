"""The encoder's training loop, for a student that learns from lessons."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from spacy.tokens import Doc

from spacy_jointcoref.arrays import Floats
from spacy_jointcoref.english.mentions.table import Mentions
from spacy_jointcoref.model.encoder.head import Head
from spacy_jointcoref.model.encoder.pretrained import Pretrained
from spacy_jointcoref.training.encoder.losses import EncoderBatch
from spacy_jointcoref.training.encoder.trainer import EncoderTrainer
from spacy_jointcoref.training.gold import Alignment

from .imitation import Imitation
from .layers import StudentLayers, head_of_teacher, narrowed
from .lessons import Lesson


class StudentTrainer(EncoderTrainer):
    _layers: StudentLayers
    vector_share = 1.0

    def _new_layers(self, pretrained: Pretrained) -> StudentLayers:
        return StudentLayers(pretrained, self._settings)

    def taught_batch(self, mentions: Mentions, docs: Sequence[Doc], lesson: Lesson) -> EncoderBatch:
        batch = self.batch(mentions, (lesson.j, lesson.i), docs)
        taught = (lesson.start, lesson.end, np.ones_like(lesson.start))
        batch.spans = Alignment(*np.where(batch.spans.group != 0, batch.spans, taught))
        batch.teacher = Imitation(lesson, self.vector_share)
        return batch

    @torch.no_grad()
    def start_from(
        self, teacher: Mapping[str, Floats], batches: Sequence[EncoderBatch], inner_width: int
    ) -> None:
        """Narrows a student's layers, and gives it the teacher's head, fitted to its vectors."""
        windows = [window for batch in batches for window in batch.windows]
        weights = self._learned
        if len(weights["0/expand/bias"]) > inner_width:
            weights = narrowed(self._layers, weights, windows, inner_width)
        head = Head(weights, lambda values: torch.as_tensor(values, device=self._layers.device))
        own = torch.cat([self._losses.read(batch, head)[0] for batch in batches])
        lessons = (b.teacher.lesson for b in batches if isinstance(b.teacher, Imitation))
        taught = np.concatenate([lesson.words for lesson in lessons])
        self._use(weights | head_of_teacher(teacher, weights, own, own.new_tensor(taught)))
