"""Finding workers by the id that a marketplace gives, and what is left of an id once it is erased."""

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from qaeval.models import Study, Worker

ERASED = "erased-"


def fingerprint(identifier: str) -> str:
    """Enough to recognise an id again, with the secret key, and not to recover it."""
    return ERASED + salted_hmac("qaeval.erasure", identifier, algorithm="sha256").hexdigest()[:40]


def team_of(study: Study) -> QuerySet[Worker]:
    """The people whom the study's team knows, each once."""
    return Worker.objects.filter(team=study.team_id, simulated=study.simulated, copy_of=None)


def worker_called(study: Study, name: str) -> Worker | None:
    """The team's worker with this id, made if they are new. None if they withdrew."""
    if team_of(study).filter(name=fingerprint(name)).exists():
        return None
    return team_of(study).get_or_create(team_id=study.team_id, name=name, simulated=study.simulated)[0]
