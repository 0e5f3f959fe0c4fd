"""The answer form."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from qaeval.models import Question
from qaeval.studies.submitting import Reply

LONGEST_ANSWER = 1000


@dataclass(frozen=True)
class Item:
    """One question as the page shows it. It holds no gold answer, so no template can leak one."""

    number: int
    question: str
    reply: Reply

    @property
    def error(self) -> str:
        if self.reply.not_stated:
            return "Either type an answer or tick the box, not both." if self.reply.text.strip() else ""
        if not self.reply.text.strip():
            return "Type an answer, or tick the box if the summary doesn't say."
        if len(self.reply.text) > LONGEST_ANSWER:
            return f"Shorten this answer to {LONGEST_ANSWER:,} characters. A few words are enough."
        return ""


class AnswerForm:
    """Fields are named by position: answer-1 and unsaid-1, answer-2 and so on."""

    def __init__(self, questions: Sequence[Question], data: Mapping[str, object]) -> None:
        self.items = {
            question.pk: Item(number, question.text, _reply(data, number))
            for number, question in enumerate(questions, 1)
        }

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items.values())

    @property
    def faulty(self) -> list[Item]:
        return [item for item in self if item.error]

    def replies(self) -> dict[int, Reply]:
        return {pk: item.reply for pk, item in self.items.items()}

    def draft(self) -> dict[str, str]:
        texts = {f"answer-{item.number}": item.reply.text[: 5 * LONGEST_ANSWER] for item in self}
        return texts | {f"unsaid-{item.number}": "on" for item in self if item.reply.not_stated}


def _reply(data: Mapping[str, object], number: int) -> Reply:
    text = str(data.get(f"answer-{number}", "")).replace("\x00", "")  # PostgreSQL can't store NUL.
    return Reply(text, bool(data.get(f"unsaid-{number}")))
