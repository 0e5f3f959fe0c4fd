"""Training the tagger on pairs, and on what a teacher makes of unlabelled sentences."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import product
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss

from summarizers.neural import loop
from summarizers.neural.pretrained import revision, word_vectors
from summarizers.neural.runs import work_folder
from summarizers.neural.vocabulary import UNKNOWN, Vocabulary
from summarizers.tagger import teacher
from summarizers.tagger.model import HINT_SIZE, Decoding, Sizes, Tagger, load
from summarizers.tagger.pairs import Figures, Pair, measure
from summarizers.types import Document, SummarizerError
from summarizers.words import tokenize

_VOCABULARY = 30_000
_HINT_WEIGHT = 2.0
_LOWER_CASED = 0.15
"""The share of sentences shown in lower case, as some corpora are stored."""
_WORDS_HIDDEN = 0.03


@dataclass(frozen=True, kw_only=True)
class Recipe:
    held_out: int = 500
    """How many pairs, from the end, choose the epoch and the decoding. At most a fifth of them are used so."""
    epochs: int = 6
    seed: int = 0
    teacher: str = ""
    """A pretrained BERT or RoBERTa. It gives the first word vectors, and labels the unlabelled sentences."""
    sizes: Sizes = field(default_factory=Sizes)


def news_sentences(documents: Iterable[Document], count: int, seed: int = 0) -> list[tuple[str, ...]]:
    """Sentences for a teacher to label: two openings, which are like the pairs, to one from later in an article."""
    chance, sentences = random.Random(seed), []
    for number, document in enumerate(documents):
        opening, *later = document.sentences[:12]
        for sentence in [opening, chance.choice(later)] if later and number % 2 else [opening]:
            if 8 <= len(tokens := tuple(tokenize(sentence))) <= 60:
                sentences.append(tokens)
        if len(sentences) >= count:
            break
    return sentences[:count]


def train(pairs: Sequence[Pair], unlabelled: Sequence[Sequence[str]], recipe: Recipe, output: Path) -> Figures:
    """Write a checkpoint, and return its figures on the held-out pairs."""
    if len(pairs) < 10:
        raise SummarizerError(f"Training needs at least 10 pairs, and there are {len(pairs)}.")
    if unlabelled and not recipe.teacher:
        raise SummarizerError("Unlabelled sentences need a teacher to label them.")
    cut = len(pairs) - min(recipe.held_out, len(pairs) // 5)
    pairs, held_out = pairs[:cut], pairs[cut:]
    with work_folder(output, pairs, held_out, unlabelled, recipe) as folder:
        lessons, teacher_f1 = [], None
        if unlabelled:
            fitted, teacher_f1 = teacher.train(recipe.teacher, pairs, held_out, recipe.seed, folder)
            lessons = teacher.lessons(fitted, unlabelled, folder)
        tagger = _untrained([*(pair.tokens for pair in pairs), *unlabelled], recipe)
        _fit(tagger, pairs, list(zip(unlabelled, lessons, strict=True)), held_out, recipe, folder)
        tagger.decoding = _choose_decoding(tagger, held_out)
        counts = {"pairs": len(pairs), "held_out": len(held_out), "unlabelled": len(unlabelled)}
        taught = {"teacher_f1": teacher_f1, "teacher_revision": revision(recipe.teacher)}
        tagger.save(output, asdict(recipe) | counts | taught)
    return measure(held_out, load(output).tag([pair.tokens for pair in held_out]))


def _untrained(sentences: Sequence[Sequence[str]], recipe: Recipe) -> Tagger:
    torch.manual_seed(recipe.seed)
    tagger = Tagger(Vocabulary.count(sentences, _VOCABULARY), recipe.sizes)
    if recipe.teacher:
        tagger.words.weight.data = word_vectors(recipe.teacher, tagger.vocabulary, recipe.sizes.word)
    return tagger.to(loop.device())


def _fit(
    tagger: Tagger,
    pairs: Sequence[Pair],
    lessons: Sequence[tuple[Sequence[str], Tensor]],
    held_out: Sequence[Pair],
    recipe: Recipe,
    folder: Path,
) -> None:
    # An example's rows hold each token's chance of being kept, then its hints, or NaN where there are none.
    examples = [(tokens, torch.cat([rows[:, :1].float().sigmoid().half(), rows[:, 1:]], 1)) for tokens, rows in lessons]
    for pair in pairs:
        rows = torch.full((len(pair.keep), 1 + HINT_SIZE), torch.nan, dtype=torch.half)
        rows[:, 0] = torch.tensor(pair.keep)
        examples.append((pair.tokens, rows))

    def loss(batch: list[int]) -> Tensor:
        sentences = []
        for position in batch:
            tokens = examples[position][0]
            encoded = tagger.vocabulary.encode([t.lower() for t in tokens] if torch.rand(()) < _LOWER_CASED else tokens)
            encoded[(torch.rand(len(tokens)) < _WORDS_HIDDEN).numpy(), 0] = UNKNOWN
            sentences.append(encoded)
        rows = tagger(sentences)
        wanted = torch.cat([examples[position][1] for position in batch]).to(rows)
        total = binary_cross_entropy_with_logits(rows[:, 0], wanted[:, 0])
        if (taught := ~wanted[:, 1].isnan()).any():
            total = total + _HINT_WEIGHT * mse_loss(rows[taught, 1:], wanted[taught, 1:])
        return total

    def validate() -> float:
        return measure(held_out, tagger.tag([pair.tokens for pair in held_out])).f1

    schedule = loop.Schedule(epochs=recipe.epochs, batch_size=32, learning_rate=4e-3, seed=recipe.seed)
    loop.fit(tagger, [len(tokens) for tokens, _ in examples], loss, validate, schedule, folder / "tagger.pt")


def _choose_decoding(tagger: Tagger, held_out: Sequence[Pair]) -> Decoding:
    """The best sum of F1 and sentence accuracy, of the decodings that keep no more text than the pairs do."""
    logits = tagger.logits([pair.tokens for pair in held_out])
    ratio = measure(held_out, [pair.keep for pair in held_out]).compression_ratio

    def merit(decoding: Decoding) -> tuple[float, float]:
        figures = measure(held_out, [decoding.best(sentence) for sentence in logits])
        return min(0.0, ratio - figures.compression_ratio), figures.f1 + figures.sentence_accuracy

    biases = [step / 10 for step in range(-8, 9)]
    return max((Decoding(*setting) for setting in product(biases, (0.0, 0.25, 0.5, 1.0, 1.5, 2.0))), key=merit)
