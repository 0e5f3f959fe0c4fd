"""The practice task. Its story is invented, so it gives away nothing about a study's documents."""

from collections.abc import Mapping
from dataclasses import dataclass

from qaeval.grading.normalise import loosely
from qaeval.models import Question
from qaeval.workers.forms import AnswerForm

SUMMARY = (
    "The ferry between Northquay and Gull Island will run again from Saturday.",
    "It stopped in March, after a storm damaged the pier.",
)
_QUESTIONS = (Question(pk=1, text="What damaged the pier?"), Question(pk=2, text="How much does a ticket cost?"))


@dataclass(frozen=True)
class Feedback:
    question: str
    right: bool
    text: str


def form(data: Mapping[str, object]) -> AnswerForm:
    return AnswerForm(_QUESTIONS, data)


def feedback(answered: AnswerForm) -> list[Feedback]:
    stated, unstated = answered
    return [
        Feedback(
            stated.question,
            "storm" in loosely(stated.reply.text),
            'The summary says that a storm did. A few words are enough, such as "a storm".',
        ),
        Feedback(
            unstated.question,
            unstated.reply.not_stated,
            "The summary gives no price, so the answer is \"The summary doesn't say\". Don't guess or look it up.",
        ),
    ]
