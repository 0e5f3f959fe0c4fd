"""A simulated worker, who answers the questions on a task's page."""

import random
from collections.abc import Callable

import httpx

from qaeval.errors import QaevalError
from qaeval.recruiters.visitors import Page, Visitor
from qaeval.rehearsal import reader


class SimulatedWorker(Visitor):
    def __init__(
        self, name: str, client: httpx.Client, seed: int = 0, on_task: Callable[[], object] = lambda: None
    ) -> None:
        super().__init__(name, client)
        self.seed, self.on_task, self.tasks_done = seed, on_task, 0

    def work_through_link(self, url: str) -> None:
        self.work_through(self.open(f"{url}?worker={self.name}"))

    def past_consent(self, page: Page) -> Page:
        page = self.submit(page) if not page.is_task and page.html.form else page
        if page.html.select_one("[name=practice]"):
            page = self.open(self.submit(page, self._replies(page)).url)
        return page

    def _replies(self, page: Page) -> dict[str, str]:
        summary = page.texts("#summary li")
        fields = {f"check-{number}": word for number, word in enumerate(page.texts(".check q"), 1)}
        for number, question in enumerate(page.texts(".question span"), 1):
            text = reader.answer(question, summary, random.Random(f"{self.seed} {self.name} {question} {summary}"))
            text = text if summary else "no idea"
            fields.update({f"unsaid-{number}": "on"} if text is None else {f"answer-{number}": text[:200]})
        return fields

    def answer(self, page: Page) -> Page:
        following = self.submit(page, self._replies(page))
        if following.texts(".problem"):
            raise QaevalError(f"The form refused a simulated worker's answers: {following.texts('.problem')[0]}")
        self.tasks_done += 1
        self.on_task()
        return following
