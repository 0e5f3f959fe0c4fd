"""A pretrained encoder, fine-tuned to compress. It is too large to ship, so it teaches the tagger instead."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from summarizers.neural import loop, pretrained
from summarizers.neural.batches import by_length
from summarizers.tagger.model import HINT_SIZE
from summarizers.tagger.pairs import Pair, measure
from summarizers.types import SummarizerError

_LAYERS = 8
"""Syntax sits in an encoder's middle layers. Leaving out the rest, and freezing half, more than halves the work."""
_SENTENCES_PER_FILE = 2000


class Teacher(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tokenizer, self.encoder = pretrained.load(name, add_prefix_space=True)
        if not hasattr(getattr(self.encoder, "encoder", None), "layer"):
            raise SummarizerError(f"The teacher must be built like BERT or RoBERTa, and {name} is not.")
        self.encoder.pooler = None
        layers = self.encoder.encoder.layer = self.encoder.encoder.layer[:_LAYERS]
        for frozen in (self.encoder.embeddings, *layers[: len(layers) // 2]):
            frozen.requires_grad_(False)
        self.output = nn.Linear(self.encoder.config.hidden_size, 1)

    def forward(self, sentences: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor]:
        """The logit and the state of each word's first piece, with the sentences end to end."""
        words = [list(sentence) for sentence in sentences]
        pieces = self.tokenizer(words, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt")
        rows, columns = [], []
        for row, sentence in enumerate(words):
            firsts = {word: column for column, word in reversed(list(enumerate(pieces.word_ids(row))))}
            rows += [row] * len(sentence)
            columns += [firsts.get(word, 0) for word in range(len(sentence))]
        states = self.encoder(**pieces.to(self.output.weight.device)).last_hidden_state[rows, columns]
        return self.output(states).squeeze(1), states

    @torch.no_grad()
    def read(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each sentence, a row per word: its logit, then its state."""
        results: dict[int, Tensor] = {}
        for batch in by_length([len(sentence) for sentence in sentences], 24):
            logits, states = self([sentences[position] for position in batch])
            rows = torch.cat([logits[:, None], states], dim=1).cpu()
            results.update(zip(batch, rows.split([len(sentences[position]) for position in batch]), strict=True))
        return [results[position] for position in range(len(sentences))]


def train(name: str, pairs: Sequence[Pair], held_out: Sequence[Pair], seed: int, folder: Path) -> tuple[Teacher, float]:
    """The fine-tuned teacher, and its F1 on the held-out pairs."""
    torch.manual_seed(seed)
    teacher = Teacher(name).to(loop.device())

    def loss(batch: list[int]) -> Tensor:
        logits, _ = teacher([pairs[position].tokens for position in batch])
        keep = [label for position in batch for label in pairs[position].keep]
        return binary_cross_entropy_with_logits(logits, logits.new_tensor(keep))

    def validate() -> float:
        read = teacher.read([pair.tokens for pair in held_out])
        return measure(held_out, [(rows[:, 0] > 0).int().tolist() for rows in read]).f1

    schedule = loop.Schedule(epochs=2, batch_size=16, learning_rate=1.5e-4, seed=seed)
    return teacher, loop.fit(
        teacher, [len(pair.tokens) for pair in pairs], loss, validate, schedule, folder / "teacher.pt"
    )


def lessons(teacher: Teacher, sentences: Sequence[Sequence[str]], folder: Path) -> list[Tensor]:
    """For each sentence, a row per word: the teacher's logit, then its hints. Finished parts are kept in `folder`."""
    if loop.device().type == "cpu":
        with warnings.catch_warnings(action="ignore"):  # Its successor, torchao, would be one more dependency.
            quantize_dynamic(teacher.encoder, {nn.Linear: per_channel_dynamic_qconfig}, inplace=True)  # Twice as fast.
    axes_file = folder / "axes.pt"
    if not axes_file.exists():
        states = torch.cat(teacher.read(sentences[:300]))[:, 1:]
        variances, axes = torch.linalg.eigh(states.T.cov())
        # Halfway to whitening: the first axis is the decision itself, and would drown the syntax in the others.
        axes = axes[:, -HINT_SIZE:] / variances[-HINT_SIZE:].clamp(min=1e-6) ** 0.25
        loop.save_state((states.mean(0), axes / ((states - states.mean(0)) @ axes).std()), axes_file)
    centre, axes = torch.load(axes_file, weights_only=True)

    taught: list[Tensor] = []
    for start in tqdm(range(0, len(sentences), _SENTENCES_PER_FILE), desc="lessons", unit="file"):
        part, path = sentences[start : start + _SENTENCES_PER_FILE], folder / f"lessons-{start}.pt"
        if not path.exists():
            rows = torch.cat(teacher.read(part))
            loop.save_state(torch.cat([rows[:, :1], (rows[:, 1:] - centre) @ axes], dim=1).half(), path)
        taught += torch.load(path, weights_only=True).split([len(sentence) for sentence in part])
    return taught
