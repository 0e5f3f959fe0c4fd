"""A program that takes part in a study as a person would: real HTTP, and no JavaScript."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urljoin

import httpx
from bs4 import BeautifulSoup

from qaeval.errors import QaevalError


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


class Visitor(ABC):
    """A stand-in leads it through its own site, and a subclass knows what to do with a task."""

    def __init__(self, name: str, client: httpx.Client) -> None:
        self.name, self.client = name, client

    @abstractmethod
    def past_consent(self, page: Page) -> Page:
        """Get from a study's first page to its first task, if there is one."""

    @abstractmethod
    def answer(self, page: Page) -> Page:
        """Do one task."""

    def work_through(self, first: Page) -> None:
        page = self.past_consent(first)
        while page.is_task:
            page = self.answer(page)

    def open(self, url: str) -> Page:
        return self._request("GET", url)

    def frame(self, page: Page) -> Page:
        return self.open(page.links("iframe", "src")[0])

    def submit(self, page: Page, fields: Mapping[str, str] | None = None) -> Page:
        hidden = {str(field["name"]): str(field["value"]) for field in page.html.select("form input[type=hidden]")}
        return self._request("POST", page.links("form", "action")[0], {**hidden, **(fields or {})})

    def _request(self, method: str, url: str, data: Mapping[str, str] | None = None) -> Page:
        try:
            response = self.client.request(method, url, data=data, follow_redirects=True).raise_for_status()
        except httpx.HTTPError as error:
            raise QaevalError(f"The simulated worker {self.name} got stuck: {error}") from error
        return Page(str(response.url), BeautifulSoup(response.text, "html.parser"))
