from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base, steps
from qaeval.recruiters import registry
from qaeval.studies.core import access


class Command(base.Command):
    help = "Fetch and approve a marketplace's submissions now. `serve` does this every minute."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        flags = parser.add_mutually_exclusive_group()
        for action in registry.ACTIONS:
            kind: dict[str, Any] = {"metavar": "FILE", "type": Path} if action.takes_file else {"action": "store_true"}
            flags.add_argument(f"--{action.name.replace('_', '-')}", help=f"{action.label}. {action.help}", **kind)

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        action = next((action for action in registry.ACTIONS if options[action.name]), None)
        if action:
            file = options[action.name] if action.takes_file else None
            print(*registry.act(study, action, base.ACTOR, file), sep="\n")
        if not action or registry.of(study).syncs(study):
            print(*steps.tell_marketplace(study, registry.request_sync(study)), sep="\n")
