from typing import Any

from django import forms
from django.core.management.base import CommandParser

from qaeval.errors import QaevalError
from qaeval.management import base, steps
from qaeval.recruiters import registry
from qaeval.recruiters.base import public_url
from qaeval.recruiters.quotes import Quote
from qaeval.studies.core import access
from qaeval.studies.lifecycle import checks, lifecycle

_FIELDS: dict[str, dict[str, forms.Field]] = {}
"""For each option, its field in each recruiter that has it."""
for _recruiter in registry.RECRUITERS.values():
    for _name, _field in _recruiter.options_form.base_fields.items():
        _FIELDS.setdefault(_name, {})[_recruiter.name] = _field


class Command(base.Command):
    help = "Check a study, freeze it and publish it."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument("--via", choices=list(registry.RECRUITERS))
        parser.add_argument("--check", action="store_true", help="only say what is wrong and, with --via, the cost")
        parser.add_argument("--yes", action="store_true", help="agree to the cost without being asked")
        for name, fields in _FIELDS.items():
            uses: dict[str, list[str]] = {}
            for via, field in fields.items():
                default = f" Default: {field.initial}." if field.initial else ""
                uses.setdefault(f"{f'{field.label}. ' if field.label else ''}{field.help_text}{default}", []).append(
                    via
                )
            action = "store_true" if isinstance(field, forms.BooleanField) else "store"
            text = " ".join(f"[{', '.join(vias)}] {use}" for use, vias in uses.items())
            parser.add_argument(f"--{name.replace('_', '-')}", action=action, default=None, help=text)

    def handle(self, *args: Any, **options: Any) -> None:
        via, check = options["via"], options["check"]
        if not (via or check):
            raise QaevalError(f"Give --via {'|'.join(registry.RECRUITERS)}, or --check.")
        study, agreed_cost = access.get(options["study"]), ""
        choices = {name: options[name] for name in _FIELDS if options[name] is not None}
        quote = registry.plan(study, via, choices, public_url()).quote if via and study.is_draft else None
        if study.is_draft:
            self.say(*(f"Warning: {finding.text}" for finding in checks.warnings(study)))
        elif not check:
            self.say(f"{study.slug} was launched before, and keeps the options of that launch.")
        if check:
            lifecycle.require_ready(study)
            print(checks.Design.of(study), *(_describe(quote) if quote else ()), sep="\n")
        elif quote:
            self.say(*_describe(quote))
        if quote and quote.refusal:
            raise QaevalError(f"It can't be launched like this. {quote.refusal}")
        if check:
            return
        if quote:
            if not self.agrees("Launch and pay?", options):
                raise QaevalError("Nothing was launched. To agree to this cost, add --yes.")
            agreed_cost = str(quote.cost)
        job = registry.launch(study, via, choices, public_url(), actor=base.ACTOR, agreed_cost=agreed_cost)
        self.say(
            checks.Design.of(study), *steps.tell_marketplace(study, job), "Keep `qaeval serve` running for workers."
        )
        if url := registry.worker_url(study, public_url()):
            print(url)


def _describe(quote: Quote) -> list[str]:
    figures = [f"{name}: {figure}" for name, figure in quote.figures.items()]
    return [*quote.lines, *figures, *([f"Warning: {quote.warning}"] if quote.warning and not quote.refusal else [])]
