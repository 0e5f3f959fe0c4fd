from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base, steps
from qaeval.recruiters import registry
from qaeval.studies import access


class Command(base.Command):
    help = "Fetch and approve a marketplace's submissions now. `serve` does this every minute."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        print(*steps.tell_marketplace(study, registry.request_sync(study)), sep="\n")
