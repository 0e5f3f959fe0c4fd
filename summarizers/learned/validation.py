"""Validation ROUGE, and the decoding that gives the best."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from summarizers import Document, Settings, Summary
from summarizers.learned.exconsumm import Decoding
from summarizers.learned.reading import Model, Reading
from summarizers.learned.refresh import Refresh
from summarizers.rouge import Reference, Scores

_START = Decoding(sentence_bias=1.0, length_cost=0.5)


class Validation:
    def __init__(self, system: str, documents: Sequence[Document]) -> None:
        self.readings = [Reading(system, document) for document in documents]
        self.references = [Reference(document.highlights) for document in documents]

    def best(self, model: Model, steps: Sequence[float]) -> tuple[Scores, Decoding]:
        """Climb to a decoding with a good mean of the three scores, by steps of each of these sizes in turn."""
        read = [(reading, reading.encode(model)) for reading in self.readings]
        if isinstance(model, Refresh):
            return self._mean([r.top(model, e, Settings().sentences_for(r.document)) for r, e in read]), Decoding()
        tried: dict[Decoding, Scores] = {}

        def merit(decoding: Decoding) -> float:
            if decoding not in tried:
                tried[decoding] = self._mean([reading.decode(model, encoding, decoding) for reading, encoding in read])
            return fmean(tried[decoding])

        best = _START
        merit(best)
        for step in steps:
            # A higher cost per word shortens summaries, so that direction raises the bias too.
            moves = [{"sentence_bias": 1}, {"sentence_bias": 1, "length_cost": 1}] + [
                {"word_bias": 1}
            ] * model.compresses
            for move in moves:
                for size in (step, -step):
                    start = best
                    while merit(moved := replace(best, **{name: getattr(best, name) + size for name in move})) > merit(
                        best
                    ):
                        best = moved
                    if best != start:
                        break
        return tried[best], best

    def _mean(self, summaries: Sequence[Summary]) -> Scores:
        scores = [r.score(summary.sentences) for r, summary in zip(self.references, summaries, strict=True)]
        return Scores(*map(fmean, zip(*scores, strict=True)))
