from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.recruiters import registry
from qaeval.recruiters.base import public_url
from qaeval.studies.core import access
from qaeval.studies.lifecycle import steps


class Command(base.Command):
    help = "Say where a study stands, and what it needs next."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        print(f"{study.slug}: {study.state}{', simulated' * study.simulated}.")
        if url := registry.worker_url(study, public_url()):
            print(url)
        step = steps.next_step(study)
        print(*registry.status(study), f"Next step: {step.title}. {step.text}", sep="\n")
