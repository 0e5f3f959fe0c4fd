"""Making a study from an archive, all or nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Any

from django.contrib.auth.models import User
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import F
from django.utils.text import slugify

from qaeval.errors import FileError
from qaeval.models import Answer, Assignment, Question, Study, Summary, System, Worker
from qaeval.phrases import count
from qaeval.studies.core import access
from qaeval.studies.publishing import methods
from qaeval.studies.results.findings import Findings
from qaeval.studies.review import erasure
from qaeval.studies.transfer.archive import layout
from qaeval.studies.transfer.archive.reading import Reader


@dataclass(frozen=True)
class Unpacked:
    study: Study
    message: str
    warnings: list[str]


def unpack(
    file: IO[bytes], name: str, slug: str = "", *, clone: bool = False, owner: User | None = None, actor: str = ""
) -> Unpacked:
    """A launched study comes back closed, with no tie to a marketplace. A `clone` is a draft without the answers."""
    reader, warnings = Reader(file, name), []
    fields: dict[str, Any] = reader.settings() | ({"simulated": False, "launched_at": None} if clone else {})
    if fields["launched_at"]:
        kept = {methods.RECRUITMENT: str(reader.manifest.get("recruitment", ""))}
        fields |= {"state": Study.State.CLOSED, "recruiter": "link", "recruiter_options": kept}
    with transaction.atomic():
        slug = slug or access.free_slug(slugify(str(reader.manifest.get("slug", ""))) or "study")
        study = access.create(slug, owner, **fields)
        rows = _Rows(reader, study)
        rows.add(layout.MATERIAL)
        if clone:
            Question.objects.filter(document__study=study).exclude(void_reason="").delete()
            Summary.objects.filter(system__study=study).exclude(state=Summary.State.READY).delete()
            Summary.objects.filter(system__study=study).update(shown=None)
            message = f"Cloned {name} as the draft {slug}."
        else:
            warnings = _add_work(rows)
            message = f"Imported {name} as {slug}."
        access.log(study, message, actor)
    return Unpacked(study, message, warnings)


def _add_work(rows: "_Rows") -> list[str]:
    study, reader, warnings = rows.study, rows.reader, []
    rows.add_workers()
    rows.add(layout.WORK)
    answers = Answer.objects.of(study)
    if answers.exclude(question__document=F("assignment__document"), question=F("group__question")).exists():
        raise FileError(reader.name, "answers.jsonl: an answer's question is not that of its task and its group.")
    # The first part of a signature is qaeval's version.
    if Findings(study).signature.partition("|")[2] != str(reader.manifest.get("signature")).partition("|")[2]:
        warnings.append("The content doesn't match the archive's signature, so it was changed after it was made.")
    if withdrawn := [worker for worker in rows.made["workers"].values() if worker.erased]:
        for worker in withdrawn:
            erasure.erase_in(study, worker)
        warnings.append(f"Left out {count(len(withdrawn), 'worker')} who withdrew since, so the table differs.")
    return warnings


class _Rows:
    def __init__(self, reader: Reader, study: Study) -> None:
        self.reader, self.study = reader, study
        self.made: dict[str, dict[int, Any]] = {}

    def add_workers(self) -> None:
        """Someone whom the team knows already is that worker, so that erasing them reaches this copy too."""
        own = {"team": self.study.team, "simulated": self.study.simulated}
        team = list(Worker.objects.filter(**own))
        known = {worker.name: worker for worker in team} | {worker.pseudonym: worker for worker in team}
        self.made["workers"] = {}
        for key, _, values in self.reader.rows(layout.WORKERS, *["name"] * self.study.simulated):
            name = values.pop("name", values["pseudonym"])
            known[name] = known.get(name) or Worker.objects.create(name=name, **own, **values)
            self.made["workers"][key] = known[name]

    def add(self, parts: Sequence[layout.Part]) -> None:
        later = []
        for part in parts:
            made, waiting = {}, defaultdict(list)
            for number, (key, links, values) in enumerate(self.reader.rows(part), 1):
                made[key] = row = part.model(**values)
                for name, other in links.items():
                    if part.links[name] in self.made:
                        setattr(row, name, self._linked(part, number, name, other))
                    elif other is not None:
                        waiting[name].append((number, row, other))
                self._complete(row)
            self._insert(part, list(made.values()))
            self.made[part.name] = made
            later += [(part, name, rows) for name, rows in waiting.items()]
        for part, name, rows in later:  # Marks point to answers, and answers to the marks in force.
            _set_each(part, name, [(row, self._linked(part, number, name, key).pk) for number, row, key in rows])

    def _linked(self, part: layout.Part, number: int, name: str, key: int | None) -> Any:
        if key is None and part.model._meta.get_field(name).null:
            return None
        if key not in self.made[part.links[name]]:
            raise FileError(self.reader.name, f'{part.file}, row {number}: there is no "{name}" with the id {key}.')
        return self.made[part.links[name]][key]

    def _complete(self, row: Any) -> None:
        if hasattr(row, "study_id"):
            row.study = self.study
        if isinstance(row, Assignment):
            row.document_key, row.text_hash, row.scope = row.document.key, row.document.text_hash, self.study.pk
        if isinstance(row, System) and (row.name.startswith("hf:") or "checkpoint" in row.options):
            row.generated, row.options = False, {}  # They name another server's files.

    def _insert(self, part: layout.Part, rows: list[Any]) -> None:
        times = [(row, row.created_at) for row in rows if "created_at" in part.fields]
        try:
            part.model._default_manager.bulk_create(rows, batch_size=2000)
        except (IntegrityError, DataError, OverflowError) as error:
            cause = str(error).splitlines()[0]
            raise FileError(self.reader.name, f"{part.file}: its rows contradict each other ({cause}).") from None
        if times:  # Inserting sets the present time.
            _set_each(part, "created_at", times)


def _set_each(part: layout.Part, name: str, values: list[tuple[Any, Any]]) -> None:
    """`bulk_update` takes minutes over the marks of a large study."""
    column: Any = part.model._meta.get_field(name)
    table, quote = part.model._meta.db_table, connection.ops.quote_name
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quote(table)} SET {quote(column.column)} = %s WHERE id = %s",
            [(column.get_db_prep_save(value, connection), row.pk) for row, value in values],
        )
