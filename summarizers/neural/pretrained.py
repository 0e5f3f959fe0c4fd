"""Word vectors taken from a pretrained encoder. Needs the `hf` extra."""

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from summarizers.neural.vocabulary import Vocabulary


@torch.no_grad()
def word_vectors(name: str, vocabulary: Vocabulary, size: int) -> Tensor:
    """The mean input embedding of each word's pieces, on its first `size` principal axes, with a deviation of 1."""
    table = AutoModel.from_pretrained(name).get_input_embeddings().weight
    pieces = AutoTokenizer.from_pretrained(name)([f" {word}" for word in vocabulary.words], add_special_tokens=False)
    vectors = torch.stack([table[ids or [0]].mean(0) for ids in pieces["input_ids"]])
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0))
    vectors = vectors @ torch.linalg.eigh(vectors.T.cov())[1][:, -size:]
    # The unknown word starts at the centre, as do any dimensions that the encoder is too small to fill.
    return torch.nn.functional.pad(vectors / vectors.std(), (0, size - vectors.shape[1], 1, 0))
