"""A whole study in one zip file."""

from io import BytesIO
from typing import Any

from django.http import FileResponse
from rest_framework.serializers import BooleanField, CharField, ListField, Serializer, SlugField

from qaeval.api.base import Route, StudyRoute, operation
from qaeval.api.parsing import LimitedFiles
from qaeval.api.v1.preparing.uploads import FileSerializer
from qaeval.api.v1.studies import StudySerializer, require_creator, with_roles
from qaeval.formats.files.reading import Upload
from qaeval.studies.publishing import exports
from qaeval.studies.transfer import archive


class ArchiveSerializer(FileSerializer):
    slug = SlugField(max_length=80, default="", help_text="By default as in the archive.")
    clone = BooleanField(default=False, help_text="Leave out the answers, to run the study again.")


class ImportedSerializer(Serializer):
    study = StudySerializer()
    warnings = ListField(child=CharField())


class Archive(StudyRoute):
    @operation(file_types=["application/zip"])
    def get(self) -> FileResponse:
        """The study's archive."""
        name = exports.file_name(self.study, "archive", extension="zip")
        return FileResponse(archive.packed(self.study), as_attachment=True, filename=name)


class ImportArchive(Route):
    parser_classes = [LimitedFiles]

    @operation(body=ArchiveSerializer, reply=ImportedSerializer, status=201)
    def post(self, file: Upload, slug: str, clone: bool) -> dict[str, Any]:
        """Make a study that you own from an archive. One that was launched comes back closed."""
        require_creator(self.user)
        made = archive.unpack(BytesIO(file.content), file.name, slug, clone=clone, owner=self.user, actor=self.actor)
        return {"study": with_roles(self.user).get(pk=made.study.pk), "warnings": made.warnings}
