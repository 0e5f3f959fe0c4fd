"""Studies of any size, made by shuffling the sentences of the bundled invented articles."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import qaeval
from qaeval.formats.kinds.records import read_documents

QUESTIONS = 4
_FICTION = Path(qaeval.__file__).parent / "datasets" / "data" / "fiction"
_WORDS = ("the mayor", "a storm", "on Tuesday", "seventeen", "by train", "her brother", "in the harbour", "nobody")


@dataclass
class Material:
    documents: list[dict[str, object]] = field(default_factory=list)
    questions: list[dict[str, object]] = field(default_factory=list)
    summaries: list[dict[str, object]] = field(default_factory=list)


def make(documents: int, systems: int) -> Material:
    stories = [record.document for record in read_documents(_FICTION)]
    sentences = [sentence for story in stories for sentence in story.sentences]
    chance, made = random.Random(0), Material()
    for number in range(documents):
        key, article = f"d{number}", chance.sample(sentences, 30)
        made.documents.append({"id": key, "article": article, "highlights": article[:3]})
        made.questions += [
            {"document": key, "question": question, "answer": _WORDS[0]} for question in question_texts(key)
        ]
        made.summaries += [
            {"document": key, "system": f"system{system}", "summary": " ".join(chance.sample(article[:10], 3))}
            for system in range(systems)
        ]
    return made


def question_texts(key: str) -> Sequence[str]:
    return [f"What does sentence {number} of {key} say happened?" for number in range(1, QUESTIONS + 1)]


def collected(documents: int, systems: int, *, marked: float = 0.5) -> list[dict[str, object]]:
    """A file's rows: five workers on each summary, who do 20 tasks each. About half of the answers are distinct."""
    chance, rows, crowd = random.Random(0), list[dict[str, object]](), 5 * systems
    for document, place in product(range(documents), range(crowd)):
        task = {"document": f"d{document}", "system": f"system{(document + place) % systems}"}
        task["worker"] = f"{document // 20 * crowd + place:024x}"
        for question, answer in zip(question_texts(f"d{document}"), answers(chance).values(), strict=True):
            mark = len(answer) % 3 / 2 if document < marked * documents else None
            rows.append({**task, "question": question, "answer": answer, "mark": mark})
    return rows


def answers(chance: random.Random) -> dict[str, str]:
    """As in a real study, some match the gold answer, some match each other, and some are new."""

    def one() -> str:
        return chance.choice([_WORDS[0], chance.choice(_WORDS), " or ".join(chance.sample(_WORDS, 3))])

    return {f"answer-{number}": one() for number in range(1, QUESTIONS + 1)}
