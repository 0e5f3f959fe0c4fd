"""The tagger's network, and turning its scores into labels."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from summarizers.neural import checkpoints
from summarizers.neural.batches import by_length
from summarizers.neural.layers import BiLSTM, present
from summarizers.neural.vocabulary import ENDINGS, SHAPES, Vocabulary

SHIPPED = Path(__file__).with_name("tagger.safetensors")
HINT_SIZE = 64
"""How many principal components of a teacher's word states the tagger learns to predict."""


@dataclass(frozen=True, kw_only=True)
class Sizes:
    word: int = 128
    hidden: int = 128
    layers: int = 3


@dataclass(frozen=True)
class Decoding:
    bias: float = 0.0
    """Added to each token's logit for being kept."""
    switch_cost: float = 0.0
    """Paid for each change between keeping and dropping, so that spans come out whole."""

    def best(self, logits: Sequence[float]) -> list[int]:
        """The labels with the best total (Viterbi). `lead` is how far the best path ending in 1 leads that in 0."""
        leads, lead, cost = [], 0.0, self.switch_cost
        for logit in logits:
            lead = logit + self.bias + max(-cost, min(cost, lead))
            leads.append(lead)
        labels: list[int] = []
        for lead in reversed(leads):
            labels.append(labels[-1] if labels and abs(lead) < cost else int(lead > 0))
        return labels[::-1]


class Tagger(nn.Module):
    def __init__(self, vocabulary: Vocabulary, sizes: Sizes) -> None:
        super().__init__()
        self.vocabulary, self.sizes, self.decoding, self.sha256 = vocabulary, sizes, Decoding(), ""
        self.words = nn.Embedding(len(vocabulary), sizes.word)
        self.endings = nn.Embedding(ENDINGS, 24)
        self.shapes = nn.Embedding(SHAPES, 8)
        widths = [sizes.word + 32] + [2 * sizes.hidden] * (sizes.layers - 1)
        self.layers = nn.ModuleList(BiLSTM(width, sizes.hidden) for width in widths)
        self.norms = nn.ModuleList(nn.LayerNorm(2 * sizes.hidden) for _ in widths)
        self.dropout = nn.Dropout(0.15)
        self.output = nn.Linear(2 * sizes.hidden, 1 + HINT_SIZE)

    def forward(self, sentences: Sequence[NDArray[np.int32]]) -> Tensor:
        """A row per token, with the sentences end to end: its logit for being kept, then its hints."""
        device = self.output.weight.device
        lengths = torch.tensor([len(sentence) for sentence in sentences], device=device)
        word, ending, shape = (
            pad_sequence(list(map(torch.from_numpy, sentences)), batch_first=True).to(device).unbind(2)
        )
        states = torch.cat([self.words(word), self.endings(ending), self.shapes(shape)], dim=2)
        for depth, (layer, norm) in enumerate(zip(self.layers, self.norms, strict=True)):
            update = layer(self.dropout(states), lengths)
            states = norm(states + 2 * update if depth else update)
        rows: Tensor = self.output(states[present(lengths)])
        return rows

    @torch.inference_mode()
    def logits(self, sentences: Sequence[Sequence[str]]) -> list[list[float]]:
        results: list[list[float]] = [[] for _ in sentences]
        # Each call has a fixed cost, and each batch wastes some padding. Two suit one document's sentences.
        size = min(64, max(8, (len(sentences) + 1) // 2))
        for batch in by_length([len(sentence) for sentence in sentences], size):
            if batch := [position for position in batch if sentences[position]]:
                rows = self([self.vocabulary.encode(sentences[position]) for position in batch])
                for position, logits in zip(batch, rows[:, 0].split([len(sentences[p]) for p in batch]), strict=True):
                    results[position] = logits.tolist()
        return results

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        """For each token of each sentence, 1 to keep it and 0 if it can go."""
        return [self.decoding.best(logits) for logits in self.logits(sentences)]

    def save(self, path: Path, training: dict[str, Any]) -> None:
        about = {"sizes": asdict(self.sizes), "decoding": asdict(self.decoding), "words": self.vocabulary.words}
        checkpoints.write(path, "tagger", self, about | {"training": training})


def load(path: Path | str = "") -> Tagger:
    """The tagger in this file, or the one that qaeval ships."""
    return checkpoints.load(Path(path or SHIPPED), "tagger", _restore)


def _restore(checkpoint: checkpoints.Checkpoint) -> Tagger:
    tagger = Tagger(Vocabulary(checkpoint.about["words"]), Sizes(**checkpoint.about["sizes"]))
    tagger.load_state_dict(checkpoint.weights)
    tagger.decoding, tagger.sha256 = Decoding(**checkpoint.about["decoding"]), checkpoint.sha256
    return tagger.eval()
