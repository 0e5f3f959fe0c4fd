"""The shape of `pause`, `resume` and `close`."""

from typing import Any, ClassVar

from django.core.management.base import CommandParser

from qaeval.management import base, steps
from qaeval.studies.core import access
from qaeval.studies.lifecycle import lifecycle


class MoveCommand(base.Command):
    action: ClassVar[str]

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        steps.tell_marketplace(study, lifecycle.move(study, self.action, base.ACTOR))
        self.say(f"{study.slug} is {study.state}.")
