from decimal import Decimal
from typing import Any

from django import forms

from qaeval.errors import QaevalError
from qaeval.models import Hit, HitSubmission, Study
from qaeval.phrases import count, listing
from qaeval.recruiters.base import Recruiter
from qaeval.recruiters.mturk import client, syncing
from qaeval.studies import jobs


class MTurkOptions(forms.Form):
    endpoint = forms.URLField(
        required=False,
        assume_scheme="https",
        help_text="The address of the MTurk API. If empty: QAEVAL_MTURK_ENDPOINT, or else AWS's own.",
    )
    reward = forms.DecimalField(
        label="Reward per task, in US dollars",
        initial=Decimal("0.30"),
        min_value=Decimal("0.01"),
        max_digits=5,
        decimal_places=2,
        help_text="MTurk's fees come on top. Every submitted task is approved and paid.",
    )
    despite_closure = forms.BooleanField(
        label="Try AWS's own endpoint despite the closure", required=False, help_text=client.CLOSURE
    )


class MTurkRecruiter(Recruiter):
    name = "mturk"
    label = "Mechanical Turk"
    description = f"One HIT per document. {client.CLOSURE} Use this with a service that speaks its protocol."
    options_form = MTurkOptions
    has_marketplace = True

    def prepare(self, study: Study, options: dict[str, Any], base_url: str) -> dict[str, Any]:
        endpoint = options["endpoint"] or client.default_endpoint()
        if client.is_aws(endpoint) and not options["despite_closure"]:
            raise QaevalError(
                f"{client.CLOSURE} Nothing was sent to {endpoint}, and the study is still a draft. Launch with a "
                "link, give another endpoint, or choose to try despite the closure (--despite-closure)."
            )
        if not client.is_loopback(endpoint) and not base_url.startswith("https://"):
            raise QaevalError("MTurk shows only HTTPS pages. Set QAEVAL_PUBLIC_URL to this server's https:// address.")
        if any(ord(character) > 0xFFFF for character in study.title):
            raise QaevalError("MTurk refuses emoji. Take them out of the title for workers.")
        with client.connect(endpoint) as mturk:
            mturk.get_account_balance()  # Shows a wrong address or wrong keys while they can still be changed.
        return {"endpoint": endpoint, "reward": f"{options['reward']:.2f}", "base_url": base_url}

    def sync(self, held: jobs.Run) -> None:
        syncing.sync(held)

    def status(self, study: Study) -> list[str]:
        endpoint, reward = study.recruiter_options["endpoint"], study.recruiter_options["reward"]
        published = Hit.objects.filter(document__study=study).exclude(hit_id="").count()
        submissions = HitSubmission.objects.filter(hit__document__study=study)
        approved = submissions.filter(status="Approved").count()
        lines = [
            f"{count(published, 'HIT')} published at {endpoint}, at ${reward} a task before fees.",
            f"{count(submissions.count(), 'assignment')} submitted, {approved:,} approved.",
        ]
        if strays := submissions.filter(status="Submitted", assignment=None).values_list("external_id", flat=True):
            lines.append(
                f"Not approved, as no answers here belong to them: {listing(strays)}. "
                "MTurk pays them after 7 days unless you reject them there."
            )
        return [client.CLOSURE, *lines] if client.is_aws(endpoint) else lines
