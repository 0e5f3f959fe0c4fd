from pathlib import Path

from benchmarks.common import print_table
from qaeval.formats.kinds.sentences import read_pairs
from summarizers.tagger import model
from summarizers.tagger.pairs import measure


def run(data: Path, most: int | None) -> None:
    pairs, tagger = read_pairs(data / "compression" / "dev.jsonl.xz")[:most], model.load()
    labels = {
        "qaeval": tagger.tag([pair.tokens for pair in pairs]),
        "qaeval, on lower-cased text": tagger.tag([[token.lower() for token in pair.tokens] for pair in pairs]),
        "Keeping every word": [[1] * len(pair.tokens) for pair in pairs],
        "The pairs' own labels": [list(pair.keep) for pair in pairs],
    }
    figures = {name: measure(pairs, keep) for name, keep in labels.items()}
    print_table(
        [f"{len(pairs):,} pairs", "Word F1", "Sentence accuracy", "Compression ratio"],
        (
            [n, f"{100 * f.f1:.1f}", f"{f.sentence_accuracy:.1%}", f"{f.compression_ratio:.3f}"]
            for n, f in figures.items()
        ),
    )
