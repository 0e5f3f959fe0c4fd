"""Keeping an upload between its preview and its confirmation."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Upload
from qaeval.models import StagedFile, Study

_LIFETIME = timedelta(hours=2)
_MOST_EACH = 5


def put(study: Study, actor: str, upload: Upload) -> int:
    """Returns the number to fetch it by. A person's oldest files make way."""
    StagedFile.objects.filter(created_at__lt=timezone.now() - _LIFETIME).delete()
    own = StagedFile.objects.filter(actor=actor)
    own.filter(pk__in=list(own.order_by("-pk").values_list("pk", flat=True)[_MOST_EACH - 1 :])).delete()
    return study.staged_files.create(actor=actor, name=upload.name[-255:], content=upload.content).pk


def get(study: Study, actor: str, number: int) -> Upload:
    staged = _own(study, actor, number).filter(created_at__gte=timezone.now() - _LIFETIME).first()
    if staged is None:
        raise QaevalError("That upload was loaded already, or is no longer kept. Choose the file again.")
    return Upload(staged.name, bytes(staged.content))


def discard(study: Study, actor: str, number: int) -> None:
    _own(study, actor, number).delete()


def _own(study: Study, actor: str, number: int) -> QuerySet[StagedFile]:
    return study.staged_files.filter(actor=actor, pk=number)
