"""Who took a study off its marketplace. qaeval undoes only its own pauses, unless the researcher says so."""

from django.db.models import QuerySet

from qaeval.errors import QaevalError
from qaeval.models import Halt, Hit, Study
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked, log, remember

OUTSIDE = (Halt.PAUSED, Halt.STOPPED)
_LIFTED = {Halt.PAUSED: Halt.OURS, Halt.STOPPED: Halt.LIFTED}


def of(study: Study) -> Halt:
    """For a study that is one listing. A HIT has its own."""
    return Halt(study.recruiter_options.get("halt", Halt.NONE))


def note(study: Study, halt: Halt) -> None:
    remember(study, halt=halt.value)


def hits(study: Study, *halts: Halt) -> QuerySet[Hit]:
    return Hit.objects.filter(document__study=study, halt__in=halts)


def is_halted_outside(study: Study) -> bool:
    return study.state != Study.State.CLOSED and (of(study) in OUTSIDE or hits(study, *OUTSIDE).exists())


def lift(study: Study, actor: str) -> list[str]:
    with locked(study):
        if not is_halted_outside(study):
            raise QaevalError(f"{study.slug} is closed, or nothing of it is paused or stopped on the marketplace.")
        note(study, _LIFTED.get(of(study), of(study)))
        for halt, lifted in _LIFTED.items():
            hits(study, halt).update(halt=lifted)
        log(study, "Asked to reopen on the marketplace.", actor)
        jobs.sync_soon(study)
    return ["It will be offered again while the study is open and has tasks left."]


def doubt(study: Study) -> None:
    """After a restore, any pause may be someone else's."""
    if of(study) not in OUTSIDE:
        note(study, Halt.DOUBTED)
    hits(study, Halt.OURS).update(halt=Halt.NONE)
    hits(study, Halt.LIFTED).update(halt=Halt.STOPPED)
