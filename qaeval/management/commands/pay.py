import hashlib
from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.management.base import CommandParser

from qaeval import money
from qaeval.errors import Missing, QaevalError
from qaeval.management import base, steps
from qaeval.models import Study, Submission
from qaeval.phrases import quoted
from qaeval.recruiters import registry
from qaeval.studies.core import access
from qaeval.studies.pay import payments, previews
from qaeval.studies.review import people


class Command(base.Command):
    help = "Approve, reject or pay workers. It first says who gets what."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        base.add_workers(parser)
        step = parser.add_mutually_exclusive_group(required=True)
        step.add_argument("--approve", action="store_true", help="pay the whole reward")
        step.add_argument("--unpaid", action="store_true", help="pay for tasks done before a time-out or a return")
        step.add_argument("--bonus", metavar="AMOUNT", help="for each worker")
        step.add_argument("--ask-return", action="store_true", help="ask them to return the study")
        step.add_argument("--reject", action="store_true", help="pay nothing, for good, and exclude the work")
        parser.add_argument("--message", metavar="TEXT", default="", help="for a bonus, a return or a rejection")
        parser.add_argument("--category", default="", help="Prolific's ground for a rejection, such as FAILED_CHECK")
        parser.add_argument("--keep-in-scores", action="store_true", help="don't exclude the rejected work")
        parser.add_argument("--occasion", metavar="NAME", help="a new name sends the same bonus once more")
        parser.add_argument("--document", metavar="ID", help="only the submission for their task on this document")
        parser.add_argument("--submission", metavar="ID", help="only the one with this id on the marketplace")
        parser.add_argument("--yes", action="store_true", help="agree without being asked")

    def handle(self, *args: Any, **options: Any) -> None:
        payments.require_paid(study := access.get(options["study"]))
        action = _action(study, _chosen(study, options), options)
        if not (preview := previews.of(study, action)).effects:
            self.say("That applies to none of those, or has been done already.")
            return
        text = partial(money.text, currency=study.currency)
        for effect in preview.effects:
            step = f"{effect.entry.get_kind_display()} {effect.whom} ({effect.what})"
            self.say(f"{step}: has had {text(effect.had)}, gets {text(effect.entry.amount)}.")
        if options["reject"]:
            self.say(f"The work {'stays in' if options['keep_in_scores'] else 'is excluded from'} the scores.")
        if not self.agrees(f"Go ahead, for {text(preview.cost)} with fees?", options):
            raise QaevalError(f"Nothing was done. To agree to this, for {text(preview.cost)} with fees, add --yes.")
        previews.carry_out(study, action, preview.digest)
        print(*steps.carry_out_payments(study), sep="\n")


def _chosen(study: Study, options: dict[str, Any]) -> list[Submission]:
    workers, document, key = people.called(study, options["workers"]), options["document"], options["submission"]
    tasks = list(people.work(study, workers).filter(document_key=document).values_list("pk", flat=True))
    if document is not None and not tasks:
        raise Missing(f"None of these workers finished a task on a document {quoted(document)}.")
    ids = list(study.submissions.filter(external_id=key).values_list("pk", flat=True))
    if key is not None and not ids:
        raise Missing(f"This study has no submission {quoted(key)}.")
    return people.submissions(study, workers, tasks, ids)


def _action(study: Study, chosen: list[Submission], options: dict[str, Any]) -> Callable[[], int]:
    message = options["message"]
    if options["reject"]:
        exclude = not options["keep_in_scores"]
        return partial(registry.reject, study, chosen, message, options["category"], base.ACTOR, exclude=exclude)
    if options["ask_return"]:
        return partial(registry.request_return, study, chosen, message, base.ACTOR)
    if options["bonus"] is not None:
        amount = money.typed_amount(options["bonus"])
        occasion = hashlib.sha256(ascii((options["occasion"], amount, message)).encode()).hexdigest()[:32]
        return partial(payments.bonus_each, study, chosen, amount, message, occasion, base.ACTOR)
    return partial(payments.approve if options["approve"] else payments.pay_unpaid_work, study, chosen, base.ACTOR)
