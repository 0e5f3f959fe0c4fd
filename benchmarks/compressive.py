from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks import baselines
from benchmarks.common import print_table, test_documents, timed
from oracles import compressive, extractive
from summarizers import Document, Settings, Summary, rouge
from summarizers.shortening import Sentence
from summarizers.tagger import model

_SMALL = 5
"""Sentences in a case that exhaustive search can finish."""


def run(data: Path, most: int | None) -> None:
    documents = test_documents(data, count=most or 500)
    compressive.summarize(documents[0], Settings())
    _, baseline = timed(lambda d: baselines.extract_scores(d, 10, Settings().sentences_for(d)), documents[:3])
    rows, scores = [], []
    for name, oracle in (("extractive", extractive), ("compressive", compressive)):
        summaries, speed = timed(partial(oracle.summarize, settings=Settings()), documents)
        scores.append(list(map(_mean, documents, summaries)))
        rows.append([f"`oracle-{name}`", f"{100 * fmean(scores[-1]):.1f}", f"{speed:.0f}", f"{speed / baseline:,.0f}"])
    print_table([f"{len(documents)} documents", "Mean of ROUGE-1 and -2", "docs/s", "Times the obvious loop"], rows)
    gains = [ours - theirs for theirs, ours in zip(*scores, strict=True)]
    print(f"\nCompressive is better on {sum(g > 1e-9 for g in gains)}, and worse on {sum(g < -1e-9 for g in gains)}.")

    small = [Document(d.id, d.sentences[:_SMALL], d.source, d.highlights) for d in documents[:20]]
    optimal = sum(_mean(d, compressive.summarize(d, Settings())) > _exhaustive_best(d) - 1e-9 for d in small)
    print(f"Cut to {_SMALL} sentences, {optimal} of {len(small)} documents get the best score of exhaustive search.")


def _mean(document: Document, summary: Summary) -> float:
    return fmean(rouge.score(document.highlights, summary.sentences)[:2])


def _exhaustive_best(document: Document) -> float:
    sentences = dict(enumerate(map(Sentence, document.sentences)))
    tags = model.load().tag([sentence.tokens for sentence in sentences.values()])
    spans = {position: sentence.spans(tags[position]) for position, sentence in sentences.items()}
    return max(baselines.compression_scores(document.highlights, sentences, spans, compressive.MOST_SENTENCES))
