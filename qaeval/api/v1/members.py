"""Who works on a study."""

from rest_framework.serializers import CharField, ChoiceField, Serializer

from qaeval.api.base import StudyRoute, operation
from qaeval.api.fields import Input
from qaeval.models import Member
from qaeval.studies.core import roles
from qaeval.studies.core.roles import Role


class RoleSerializer(Input):
    role = ChoiceField(["owner", *Member.Role.values])


class MemberSerializer(Serializer):
    username = CharField()
    role = CharField()


class Members(StudyRoute):
    @operation(rows=MemberSerializer)
    def get(self) -> list[dict[str, str]]:
        """The owner, collaborators and markers."""
        owner = [(self.study.owner.get_username(), "owner")] if self.study.owner else []
        others = self.study.members.values_list("user__username", "role")
        return [{"username": username, "role": role} for username, role in (*owner, *others)]


class OneMember(StudyRoute):
    @operation(body=RoleSerializer, reply=MemberSerializer, needs=Role.OWNER)
    def put(self, role: str) -> dict[str, str]:
        """Give someone a role. Owner only.

        A new owner makes the present one a collaborator.
        """
        roles.give(self.study, self.kwargs["username"], Role[role.upper()], self.actor)
        return {"username": self.kwargs["username"], "role": role}

    @operation(needs=Role.OWNER)
    def delete(self) -> None:
        """Remove someone from the study. Owner only."""
        roles.give(self.study, self.kwargs["username"], Role.NONE, self.actor)
