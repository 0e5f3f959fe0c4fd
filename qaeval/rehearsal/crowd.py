"""A simulated worker's browsing: real HTTP, and no JavaScript."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import urljoin

import httpx
from bs4 import BeautifulSoup

from qaeval.errors import QaevalError
from qaeval.rehearsal import reader


@dataclass(frozen=True)
class Page:
    url: str
    html: BeautifulSoup

    def texts(self, selector: str) -> list[str]:
        return [element.get_text() for element in self.html.select(selector)]

    def links(self, selector: str, attribute: str) -> list[str]:
        return [urljoin(self.url, str(element.get(attribute, ""))) for element in self.html.select(selector)]

    @property
    def is_task(self) -> bool:
        return self.html.select_one("#summary") is not None


class SimulatedWorker:
    def __init__(
        self, name: str, client: httpx.Client, seed: int = 0, on_task: Callable[[], object] = lambda: None
    ) -> None:
        self.name, self.client, self.seed, self.on_task = name, client, seed, on_task
        self.tasks_done = 0

    def work_through_link(self, url: str) -> None:
        page = self._past_consent(self._request("GET", f"{url}?worker={self.name}"))
        while page.is_task:
            page = self._answer(page)

    def work_through_hits(self, marketplace_url: str) -> None:
        """Preview, accept, answer and hand in each HIT that the stand-in offers."""
        for url in self._request("GET", f"{marketplace_url}/?workerId={self.name}").links("li a", "href"):
            preview = self._request("GET", url)
            self._frame(preview)
            accepted = self._submit(preview)
            page = self._past_consent(self._frame(accepted))
            if page.is_task:
                self._submit(self._answer(page))
            else:
                self._submit(accepted)  # Its button returns the HIT.

    def work_through_bundle(self, marketplace_url: str) -> bool:
        """Take the study that the Prolific stand-in offers, if it has a place."""
        offers = self._request("GET", f"{marketplace_url}/?participant={self.name}")
        page = self._past_consent(self._submit(offers)) if offers.html.form else offers
        while page.is_task:
            page = self._answer(page)
        return page is not offers

    def _past_consent(self, page: Page) -> Page:
        page = self._submit(page) if not page.is_task and page.html.form else page
        if page.html.select_one("[name=practice]"):
            page = self._request("GET", self._submit(page, self._replies(page)).url)
        return page

    def _replies(self, page: Page) -> dict[str, str]:
        summary = page.texts("#summary li")
        fields = {f"check-{number}": word for number, word in enumerate(page.texts(".check q"), 1)}
        for number, question in enumerate(page.texts(".question span"), 1):
            text = reader.answer(question, summary, random.Random(f"{self.seed} {self.name} {question} {summary}"))
            text = text if summary else "no idea"
            fields.update({f"unsaid-{number}": "on"} if text is None else {f"answer-{number}": text[:200]})
        return fields

    def _answer(self, page: Page) -> Page:
        following = self._submit(page, self._replies(page))
        if following.texts(".problem"):
            raise QaevalError(f"The form refused a simulated worker's answers: {following.texts('.problem')[0]}")
        self.tasks_done += 1
        self.on_task()
        return following

    def _frame(self, page: Page) -> Page:
        return self._request("GET", page.links("iframe", "src")[0])

    def _submit(self, page: Page, fields: Mapping[str, str] | None = None) -> Page:
        hidden = {str(field["name"]): str(field["value"]) for field in page.html.select("form input[type=hidden]")}
        return self._request("POST", page.links("form", "action")[0], {**hidden, **(fields or {})})

    def _request(self, method: str, url: str, data: Mapping[str, str] | None = None) -> Page:
        try:
            response = self.client.request(method, url, data=data, follow_redirects=True).raise_for_status()
        except httpx.HTTPError as error:
            raise QaevalError(f"The simulated worker {self.name} got stuck: {error}") from error
        return Page(str(response.url), BeautifulSoup(response.text, "html.parser"))
