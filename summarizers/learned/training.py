"""Training EXCONSUMM or REFRESH on labelled examples."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from summarizers.learned import storing
from summarizers.learned.encoder import Encoder, Sizes
from summarizers.learned.examples import Example
from summarizers.learned.exconsumm import ExConSumm
from summarizers.learned.validation import Validation
from summarizers.neural import checkpoints, loop
from summarizers.neural.pretrained import revision, word_vectors
from summarizers.neural.vocabulary import Vocabulary
from summarizers.rouge import Scores
from summarizers.types import Document, SummarizerError

_VOCABULARY = 30_000
_GOLD_WORD_WEIGHT = 20.0
"""Of the extra loss for telling which words are in the gold summary. A word's loss is small, and there are many."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    epochs: int = 3
    seed: int = 0
    batch_size: int = 16
    learning_rate: float = 3e-3
    embeddings: str = ""
    """A pretrained encoder whose word vectors are taken and frozen. Without one, they are learned."""
    start_from: str = ""
    """A checkpoint, or a shipped system, to take the encoder from, or the whole model if it is of the same system."""
    sizes: Sizes = field(default_factory=Sizes)


def train(
    system: str, examples: Sequence[Example], documents: Sequence[Document], recipe: Recipe, folder: Path, output: Path
) -> Scores:
    """Write the checkpoint with the best ROUGE on the validation `documents`, and return that ROUGE."""
    if not examples or not documents:
        raise SummarizerError(f"There are no usable {'validation' if examples else 'training'} documents.")
    torch.manual_seed(recipe.seed)
    model, sources = _first_model(system, examples, recipe)
    model.to(loop.device())
    validation = Validation(system, documents)

    def loss(batch: list[int]) -> Tensor:
        chosen = [examples[position] for position in batch]
        encoding = model.encoder([example.article for example in chosen])
        in_gold = model.encoder.tensor(np.concatenate([example.in_gold for example in chosen])).float()
        gold_loss = binary_cross_entropy_with_logits(encoding.in_gold, in_gold)
        return model.loss(chosen, encoding) + _GOLD_WORD_WEIGHT * gold_loss

    schedule = loop.Schedule(
        epochs=recipe.epochs, batch_size=recipe.batch_size, learning_rate=recipe.learning_rate, seed=recipe.seed
    )
    # Batches are padded by sentence and not by document, so documents needn't be sorted.
    loop.fit(
        model,
        [0] * len(examples),
        loss,
        lambda: fmean(validation.best(model, [0.5])[0]),
        schedule,
        folder / f"{system}.pt",
    )

    model.half().float()  # The decoding is chosen for the weights as they will be stored.
    scores, decoding = validation.best(model, [0.5, 0.25])
    if isinstance(model, ExConSumm):
        model.decoding = decoding
    named = {"start_from": Path(recipe.start_from).name, "documents": len(examples), "validation": scores._asdict()}
    named["embeddings_revision"] = "" if recipe.start_from else revision(recipe.embeddings)
    storing.save(output, system, model, sorted({*sources, *(e.source for e in examples)}), asdict(recipe) | named)
    return scores


def _first_model(system: str, examples: Sequence[Example], recipe: Recipe) -> tuple[storing.Model, list[str]]:
    """The model before training, and the sources that it has seen already."""
    if recipe.start_from:
        checkpoint = checkpoints.read(storing.shipped(recipe.start_from) or Path(recipe.start_from))
        if checkpoint.about["kind"] == "tagger":
            raise SummarizerError(f"{recipe.start_from} is a checkpoint of the tagger, which has no such encoder.")
        earlier = storing.restore(checkpoint)
        earlier.model.encoder.words.requires_grad_(False)
        same = checkpoint.about["kind"] == system
        return (earlier.model if same else storing.build(system, earlier.model.encoder)), earlier.sources

    encoder = Encoder(Vocabulary.count((example.article.spellings for example in examples), _VOCABULARY), recipe.sizes)
    if recipe.embeddings:
        encoder.words.weight.data = word_vectors(recipe.embeddings, encoder.vocabulary, recipe.sizes.word)
        encoder.words.requires_grad_(False)
    return storing.build(system, encoder), []
