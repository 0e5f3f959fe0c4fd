"""Toy data and models, for testing training without a model hub."""

import random

from summarizers.tagger.pairs import Pair

WORDS = ["ada", "mill", "town", "opened", "red", "river", "the", "ran"]


def toy_pairs(count, seed=0):
    """What stands in brackets is dropped."""
    chance, pairs = random.Random(seed), []
    for _ in range(count):
        before, aside, after = (chance.choices(WORDS, k=chance.randint(2, 4)) for _ in range(3))
        keep = (*[1] * len(before), *[0] * (len(aside) + 2), *[1] * len(after))
        pairs.append(Pair((*before, "(", *aside, ")", *after), keep))
    return pairs


def tiny_encoder(folder):
    from transformers import BertConfig, BertModel, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "(", ")", *WORDS]
    BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return folder
