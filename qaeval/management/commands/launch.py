from typing import Any

from django import forms
from django.core.management.base import CommandParser

from qaeval.management import base, steps
from qaeval.recruiters import registry
from qaeval.recruiters.base import public_url
from qaeval.studies import access, checks, lifecycle

_FIELDS = {recruiter: recruiter.options_form.base_fields for recruiter in registry.RECRUITERS.values()}


class Command(base.Command):
    help = "Check a study, freeze it and publish it."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        how = parser.add_mutually_exclusive_group(required=True)
        how.add_argument("--via", choices=list(registry.RECRUITERS))
        how.add_argument("--check", action="store_true", help="only say what is wrong and how many workers are needed")
        for recruiter, fields in _FIELDS.items():
            group = parser.add_argument_group(f"with --via {recruiter.name}")
            for name, field in fields.items():
                action = "store_true" if isinstance(field, forms.BooleanField) else "store"
                label = f"{field.label}. " if field.label else ""
                default = f" Default: {field.initial}." if field.initial else ""
                text = f"{label}{field.help_text}{default}"
                group.add_argument(f"--{name.replace('_', '-')}", action=action, default=None, help=text)

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        if study.is_draft:
            self.say(*(f"Warning: {finding.text}" for finding in checks.warnings(study)))
        elif not options["check"]:
            self.say(f"{study.slug} was launched before, and keeps the options of that launch.")
        if options["check"]:
            lifecycle.require_ready(study)
            print(checks.Design.of(study))
            return
        choices = {name: options[name] for fields in _FIELDS.values() for name in fields if options[name] is not None}
        job = registry.launch(study, options["via"], choices, public_url(), actor=base.ACTOR)
        self.say(
            checks.Design.of(study), *steps.tell_marketplace(study, job), "Keep `qaeval serve` running for workers."
        )
        if url := registry.of(study).worker_url(study, public_url()):
            print(url)
