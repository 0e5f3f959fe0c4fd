"""The workers whom a file names. A file gives no right over anyone, and reveals nothing about them.

So where it names someone whom the team knows and its loader doesn't, the study gets a copy: a record with the file's
name for them, which is tied to the person only so that they don't read a document twice, and can be erased.
"""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q

from qaeval.errors import QaevalError
from qaeval.models import Study, Worker
from qaeval.studies.core import roles
from qaeval.studies.crowd.identities import fingerprint
from qaeval.studies.review import people


class NamedWorkers:
    def __init__(self, study: Study, simulated: bool, user: User | None) -> None:
        self._own = {"team_id": study.team_id, "simulated": simulated}
        team = Worker.objects.filter(**self._own)
        everyone = list(team.order_by("-pk"))
        self._by_id = {worker.pk: worker for worker in everyone}
        self._by_name = {worker.name: worker for worker in everyone if not worker.copy_of_id}
        self._by_pseudonym = {worker.pseudonym: worker for worker in everyone}
        self._known = set(roles.known_workers(None if simulated else user).filter(**self._own).values_list("pk"))
        here = [self._by_id[pk] for pk in people.of(study).values_list("pk", flat=True) if pk in self._by_id]
        self._found = {worker.pseudonym: worker for worker in here} | {worker.name: worker for worker in here}
        self._here = {worker.copy_of_id or worker.pk: worker for worker in here}

    def called(self, name: str, **if_new: Any) -> Worker:
        """It may be unsaved, or be someone who `withdrew`."""
        if name not in self._found:
            self._found[name] = self._find(name, if_new)
        return self._found[name]

    def _find(self, name: str, if_new: dict[str, Any]) -> Worker:
        record = self._by_name.get(name) or self._by_pseudonym.get(name) or self._by_name.get(fingerprint(name))
        if record is None:
            return Worker(name=name, **self._own, **if_new)
        person = self._by_id[record.copy_of_id or record.pk]
        if withdrew(person) or self._own["simulated"]:
            return person
        if name == person.name and (person.pk,) in self._known:
            return self._here.get(person.pk, person)
        kept = {"pseudonym": name} if name == record.pseudonym else {}
        return Worker(name=name, copy_of=person, **self._own, **(if_new | kept))


def withdrew(worker: Worker) -> bool:
    return worker.erased or worker.withdrawn


def store(workers: Sequence[Worker]) -> None:
    """Give ids to those that lack one. A new person may be joining another study just now."""
    new = list({id(worker): worker for worker in workers if worker.pk is None}.values())
    Worker.objects.bulk_create(worker for worker in new if worker.copy_of_id)
    if persons := {worker.name: worker for worker in new if not worker.copy_of_id}:
        Worker.objects.bulk_create(persons.values(), ignore_conflicts=True)
        alike = Worker.objects.filter(team=new[0].team_id, simulated=new[0].simulated, copy_of=None)
        for name, pk in alike.filter(name__in=persons).values_list("name", "pk"):
            persons[name].pk = pk


def require_present(study: Study) -> None:
    """For the last step of a load."""
    if people.of(study).filter(Q(erased=True) | Q(copy_of__erased=True)).exists():
        raise QaevalError("A worker in the file withdrew just now, so nothing was loaded. Load it again.")
