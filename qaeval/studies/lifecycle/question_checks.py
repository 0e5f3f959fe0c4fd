"""The checks before launch that are about questions."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from qaeval.grading.normalise import loosely
from qaeval.models import Question, Study
from qaeval.phrases import count, listing, quoted
from qaeval.studies.material import documents


def problems(study: Study) -> Iterator[str]:
    if keys := list(documents.without_questions(study).values_list("key", flat=True)):
        yield f"No questions for {count(len(keys), 'document')}: {listing(keys)}."
    outdated = study.documents.filter(questions__outdated=True, questions__void_reason="").distinct()
    if keys := list(outdated.values_list("key", flat=True)):
        yield (
            f"The text of {count(len(keys), 'document')} was replaced after the questions were written: "
            f"{listing(keys)}. Check and save those questions, or load them again."
        )


def warnings(study: Study) -> Iterator[str]:
    by_document = defaultdict(list)
    for key, text, answer in Question.objects.filter(document__study=study).values_list(
        "document__key", "text", "answer"
    ):
        by_document[key].append((text, f" {loosely(text)} ", answer, f" {loosely(answer)} "))
    pairs = [
        f"{quoted(text)} holds {quoted(answer)} (document {key})"
        for key, questions in by_document.items()
        for (text, words, _, _), (_, _, answer, answer_words) in permutations(questions, 2)
        if answer_words in words
    ]
    if pairs:
        yield f"A question may give away another's answer: {listing(pairs, most=3)}."
