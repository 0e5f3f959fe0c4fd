from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from qaeval.errors import QaevalError
from qaeval.formats.records import usable_documents
from qaeval.formats.sentences import read_pairs
from qaeval.management import base
from summarizers.tagger.pairs import measure


class Command(base.Command):
    help = "Train a model from your files. The same command resumes an interrupted run."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        systems = parser.add_subparsers(dest="system", metavar="SYSTEM", required=True)
        tagger = systems.add_parser("tagger", help="the compression tagger")
        tagger.add_argument("files", metavar="PAIRS", type=Path, nargs="+", help='rows of "tokens" and "keep"')
        tagger.add_argument("--output", metavar="FILE", type=Path, default=Path("tagger.safetensors"))
        tagger.add_argument("--epochs", metavar="N", type=base.whole_number(1, 1000), default=6)
        tagger.add_argument("--seed", metavar="N", type=base.whole_number(0, 10**9), default=0)
        tagger.add_argument("--test", metavar="PAIRS", type=Path, help="report on these pairs, once training is over")
        tagger.add_argument("--teacher", metavar="MODEL", default="", help="a BERT or RoBERTa, by name or folder")
        tagger.add_argument("--unlabelled", metavar="DOCUMENTS", type=Path, nargs="+", help="news for the teacher")
        tagger.add_argument(
            "--unlabelled-sentences", metavar="N", type=base.whole_number(1, 10**8), default=40_000, help="at most"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from summarizers.tagger import model, training  # torch is slow to import.

        if options["output"].is_dir():
            raise QaevalError(f"{options['output']} is a folder. Name a file for the checkpoint.")
        pairs = [pair for path in options["files"] for pair in read_pairs(path)]
        test = options["test"] and read_pairs(options["test"])
        documents = chain.from_iterable(usable_documents(path, self.say) for path in options["unlabelled"] or ())
        unlabelled = training.news_sentences(documents, options["unlabelled_sentences"], options["seed"])
        recipe = training.Recipe(epochs=options["epochs"], seed=options["seed"], teacher=options["teacher"])
        print(f"Held-out pairs: {training.train(pairs, unlabelled, recipe, options['output'])}")
        if test:
            print(f"Test pairs: {measure(test, model.load(options['output']).tag([pair.tokens for pair in test]))}")
        self.say(f"Wrote {options['output']}.")
