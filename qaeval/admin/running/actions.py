"""The buttons for what a marketplace offers of its own."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpResponse

from qaeval.admin.base import StudyPage
from qaeval.recruiters import registry
from qaeval.recruiters.base import Action


class MarketplacePage(StudyPage):
    def due_actions(self, *, on_overview: bool) -> list[Action]:
        actions = registry.paying(self.study).actions if self.study.currency else ()
        return [action for action in actions if action.on_overview == on_overview and action.is_due(self.study)]

    def handler(self, name: str) -> Callable[[], HttpResponse | None] | None:
        own = next((action for action in registry.ACTIONS if action.name == name), None)
        return partial(self._act, own) if own else super().handler(name)

    def _act(self, action: Action) -> None:
        for note in registry.act(self.study, action, self.actor, self.uploaded() if action.takes_file else None):
            messages.success(self.request, note)
