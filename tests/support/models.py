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
    from transformers import BertConfig, BertModel

    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(_tokenizer(folder)), **sizes)).save_pretrained(folder)
    return folder


def tiny_seq2seq(folder):
    """An untrained BART that reads 32 tokens and writes only ordinary words."""
    from transformers import BartConfig, BartForConditionalGeneration

    tokenizer = _tokenizer(folder)
    sizes = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16}
    config = BartConfig(vocab_size=len(tokenizer), max_position_embeddings=32, forced_eos_token_id=None, **sizes)
    config.task_specific_params = {"summarization": {"max_length": 8}}
    model = BartForConditionalGeneration(config)
    model.final_logits_bias[0, : -len(WORDS)] = -100
    model.save_pretrained(folder)


def _tokenizer(folder):
    from transformers import BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "(", ")", *WORDS]
    tokenizer = BertTokenizer({piece: number for number, piece in enumerate(pieces)})
    tokenizer.save_pretrained(folder)
    return tokenizer
