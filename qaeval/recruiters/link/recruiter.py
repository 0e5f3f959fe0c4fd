from django import forms
from django.urls import reverse

from qaeval.models import Study
from qaeval.recruiters.base import Recruiter


class LinkOptions(forms.Form):
    require_id = forms.BooleanField(
        label="Require an id from everyone",
        required=False,
        help_text="People whose link has no ?worker=ID are asked to type their id. Otherwise they stay anonymous, "
        "and nothing stops one person from coming twice.",
    )


class LinkRecruiter(Recruiter):
    name = "link"
    label = "A link"
    description = "You hand out one address: to students, to colleagues, or on any crowd platform."
    recruited = "through a web link"
    options_form = LinkOptions

    def worker_url(self, study: Study, base_url: str) -> str:
        return base_url + reverse("link:join", args=[study.public_key])

    def status(self, study: Study) -> list[str]:
        otherwise = "are asked for their id" if study.recruiter_options.get("require_id") else "take part anonymously"
        return [f"Add ?worker=ID to the link to give each person an id. People without one {otherwise}."]
