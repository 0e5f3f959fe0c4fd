"""A study's owner, collaborators and markers."""

from typing import Any

from django.http import Http404

from qaeval.admin.base import StudyPage
from qaeval.studies.core import roles
from qaeval.studies.core.roles import Role


class Members(StudyPage):
    name = "members"

    def context(self) -> dict[str, Any]:
        return {"members": self.study.members.select_related("user"), "typed": self.request.POST.get("username", "")}

    def do_give(self) -> None:
        self.require(Role.OWNER)
        if (role := Role.__members__.get(self.request.POST.get("role", "").upper())) is None:
            raise Http404
        roles.give(self.study, self.request.POST.get("username", "").strip(), role, self.actor)

    def do_remove(self) -> None:
        self.require(Role.OWNER)
        roles.give(self.study, self.chosen(self.study.members.all()).user.get_username(), Role.NONE, self.actor)
