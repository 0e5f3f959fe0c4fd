"""REFRESH (Narayan et al. 2018): a sentence ranker, trained by REINFORCE on each document's best extracts."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from summarizers.learned.encoder import Encoder, Encoding
from summarizers.learned.examples import Example
from summarizers.neural.layers import two_layers


def extracts_to_sample(source: str) -> int:
    """k in the paper."""
    return 15 if source == "dailymail" else 5


class Refresh(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.ranker = two_layers(3 * encoder.width, encoder.width)

    def forward(self, encoding: Encoding) -> Tensor:
        """Each sentence's logit for being in the extract."""
        inputs = [encoding.document_vectors, encoding.sentence_vectors, encoding.sentence_states]
        logits: Tensor = self.ranker(torch.cat(inputs, 1))
        return logits

    def loss(self, examples: Sequence[Example], encoding: Encoding) -> Tensor:
        """Minus the reward times the log-probability, of one extract sampled for each document."""
        actions, rewards = [], []
        for example in examples:
            selected, reward = example.extracts[int(torch.randint(len(example.extracts), ()))]
            actions.append(np.isin(range(len(example.article.lengths)), selected))
            rewards.append(np.full(len(example.article.lengths), reward))
        taken, weights = (self.encoder.tensor(np.concatenate(parts)).float() for parts in (actions, rewards))
        return binary_cross_entropy_with_logits(self(encoding), taken, weights, reduction="sum") / len(examples)
