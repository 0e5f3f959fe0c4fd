"""Keeping an upload between its preview and its confirmation."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Upload
from qaeval.models import StagedFile, Study

LIFETIME = timedelta(hours=2)
_MOST_EACH = 5


def put(study: Study, actor: str, upload: Upload, **options: Any) -> int:
    """Returns the number to fetch it by. A person's oldest files make way, unless they have `options` for a job."""
    StagedFile.objects.filter(created_at__lt=timezone.now() - LIFETIME).delete()
    own = StagedFile.objects.filter(actor=actor, options={})
    own.filter(pk__in=list(own.order_by("-pk").values_list("pk", flat=True)[_MOST_EACH - 1 :])).delete()
    return study.staged_files.create(actor=actor, name=upload.name[-255:], content=upload.content, options=options).pk


def get(study: Study, actor: str, number: int) -> Upload:
    staged = _own(study, actor, number).filter(created_at__gte=timezone.now() - LIFETIME).first()
    if staged is None:
        raise QaevalError("That upload was loaded already, or is no longer kept. Choose the file again.")
    return Upload(staged.name, bytes(staged.content))


def discard(study: Study, actor: str, number: int) -> None:
    _own(study, actor, number).delete()


def _own(study: Study, actor: str, number: int) -> QuerySet[StagedFile]:
    return study.staged_files.filter(actor=actor, pk=number)
