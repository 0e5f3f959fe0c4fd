"""What a recruiter must provide."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from django import forms
from django.conf import settings

from qaeval import home
from qaeval.models import Study
from qaeval.studies import jobs


def public_url(seen_as: str = "") -> str:
    """Where workers reach this server: QAEVAL_PUBLIC_URL, or else the address that the researcher uses."""
    return str(settings.QAEVAL_PUBLIC_URL or seen_as.rstrip("/") or home.last_address())


class Recruiter(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    description: ClassVar[str]
    options_form: ClassVar[type[forms.Form]]
    """The choices at launch. The admin shows it, and the command line makes a flag of each field."""
    has_marketplace: ClassVar[bool] = False

    def prepare(self, study: Study, options: dict[str, Any], base_url: str) -> dict[str, Any]:
        """Check that a launch can work, before anything is frozen, and return the options to store as JSON."""
        return options

    def sync(self, held: jobs.Run) -> None:
        """Bring the marketplace in line with the study's state, and fetch its news. Runs as a job, repeatedly."""
        return None

    def worker_url(self, study: Study, base_url: str) -> str:
        """The address for the researcher to hand out, if workers don't arrive through a marketplace."""
        return ""

    @abstractmethod
    def status(self, study: Study) -> list[str]:
        """A few lines for the study's page and the terminal."""
