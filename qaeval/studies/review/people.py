"""A study's workers, as the person who reviews them sees them: with no system, summary or score."""

from collections.abc import Collection, Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from qaeval.errors import Missing, QaevalError
from qaeval.models import Assignment, Study, Submission, Worker
from qaeval.phrases import listing
from qaeval.studies.core import jobs, roles
from qaeval.studies.core.access import locked, log
from qaeval.studies.crowd import identities
from qaeval.studies.review.roster import Roster
from qaeval.studies.review.roster import Row as Row
from qaeval.studies.review.roster import pay_state as pay_state


def of(study: Study, among: Collection[int] | None = None) -> QuerySet[Worker]:
    """To ask about a few, give their ids as `among`. Then the rest of the study isn't read."""
    present = Q()
    for rows in (study.participations, study.assignments, study.submissions):
        present |= Q(pk__in=(rows if among is None else rows.filter(worker__in=among)).values("worker"))
    return Worker.objects.filter(present).order_by("pk")


def chosen(study: Study, ids: Collection[int]) -> QuerySet[Worker]:
    """All of these workers, or an error. An action never reaches only some of those whom it was meant for."""
    return _all_of(of(study, ids), ids, "worker")


def withdrawn(study: Study) -> Worker | None:
    """Someone who was erased from a colleague's study, and has yet to be erased from this one."""
    ids = list(Worker.objects.filter(team=study.team_id, withdrawn=True).values_list("pk", flat=True))
    return of(study, ids).first() if ids else None


def called(study: Study, names: Iterable[str]) -> list[int]:
    """The ids of workers who are named as in exports: by pseudonym, completion code or the id that they came with."""
    ids = dict(study.participations.values_list("code", "worker"))
    ids |= dict(of(study).values_list("pseudonym", "pk")) | dict(of(study).values_list("name", "pk"))
    try:
        return [ids[name] for name in names]
    except KeyError as error:
        raise Missing(f"This study has no worker {error}, so nothing was changed.") from None


def work(study: Study, workers: Collection[int] = (), tasks: Collection[int] = ()) -> QuerySet[Assignment]:
    """Finished tasks by these workers, with these ids, or both. Their order of arrival would hint at the system."""
    finished = study.assignments.filter(Assignment.SUBMITTED).order_by("document_id", "pk")
    if workers or not tasks:
        finished = finished.filter(worker__in=chosen(study, workers))
    return _all_of(finished, tasks, "finished task") if tasks else finished


def submissions(
    study: Study, workers: Collection[int], tasks: Collection[int] = (), ids: Collection[int] = ()
) -> list[Submission]:
    """These workers' submissions. With `tasks` or `ids`, only those that pay for these tasks or have these ids."""
    theirs = study.submissions.filter(worker__in=chosen(study, workers))
    if tasks or ids:
        ticked = work(study, workers, tasks) if tasks else study.assignments.none()
        behind = Q(assignment__in=ticked) | Q(hit=None, worker__in=ticked.values("worker"))
        theirs = theirs.filter(behind | Q(pk__in=_all_of(theirs, ids, "such worker's submission")))
    return list(theirs.select_related("worker"))


def work_behind(study: Study, paying: QuerySet[Submission]) -> QuerySet[Assignment]:
    """A HIT's submission pays for one task, and any other for its worker's bundle."""
    bundles = Q(worker__in=paying.filter(hit=None, worker__isnull=False).values("worker"))
    return study.assignments.filter(Q(submission__in=paying) | bundles, imported=False, submitted_at__isnull=False)


def matching(study: Study, text: str) -> QuerySet[Worker]:
    """Those whose id, pseudonym, completion code or submission id has this text in it."""
    if not (text := text.replace("\x00", "").strip()):
        return of(study)
    by_code = study.participations.filter(code__icontains=text).values("worker")
    by_submission = study.submissions.filter(external_id__icontains=text).values("worker")
    return of(study).filter(
        Q(name__icontains=text) | Q(pseudonym__icontains=text) | Q(pk__in=by_code) | Q(pk__in=by_submission)
    )


def rows(study: Study, search: str = "") -> list[Row]:
    found: list[Row] = roster(study, search)[:]
    return found


def roster(study: Study, search: str = "") -> Roster:
    return Roster(study, matching(study, search))


def set_blocked(study: Study, workers: Iterable[Worker], blocked: bool, actor: str, user: User | None = None) -> int:
    """A blocked worker gets no new task in any of the team's studies. Their work and their pay are unaffected."""
    with locked(study):
        changing = [worker for worker in workers if worker.blocked != blocked]
        persons = {worker.copy_of_id or worker.pk for worker in changing}
        own = set(roles.own_workers(user).filter(pk__in=persons).values_list("pk", flat=True))
        if others := [worker.name for worker in changing if (worker.copy_of_id or worker.pk) not in own]:
            raise QaevalError(
                f"Nothing was changed, since {listing(others)} came in a file and took part in no study of yours. "
                "You can exclude their work here, or ask an administrator."
            )
        Worker.objects.filter(pk__in=persons | {worker.pk for worker in changing}).update(blocked=blocked)
        if changing:
            log(study, f"{'Blocked' if blocked else 'Unblocked'} {listing(w.pseudonym for w in changing)}.", actor)
            jobs.sync_soon(study)
    return len(changing)


def unwanted(study: Study, *, earlier: bool) -> QuerySet[Worker]:
    """Those for a marketplace to keep out: the blocked and, with `earlier`, everyone in the team's other studies."""
    wanted = Q(blocked=True)
    if earlier:
        elsewhere = Assignment.objects.exclude(study=study).values("worker")
        wanted |= Q(pk__in=elsewhere) | Q(pk__in=Worker.objects.filter(pk__in=elsewhere).values("copy_of"))
    return identities.team_of(study).filter(wanted, erased=False, anonymous=False)


def _all_of(among: QuerySet[Any], ids: Collection[int], noun: str) -> QuerySet[Any]:
    found = among.filter(pk__in=ids)
    if missing := set(ids) - set(found.values_list("pk", flat=True)):
        raise Missing(f"This study has no {noun} {min(missing)}, so nothing was changed.")
    return found
