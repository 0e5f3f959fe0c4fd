"""The token's user."""

from typing import Any

from rest_framework.serializers import BooleanField, CharField, Serializer

from qaeval.api.base import Route, operation
from qaeval.safety import api_tokens
from qaeval.studies.core import roles


class MeSerializer(Serializer):
    username = CharField()
    may_create = BooleanField(help_text="Whether you may create and clone studies.")


class Me(Route):
    @operation(reply=MeSerializer)
    def get(self) -> dict[str, Any]:
        """Whose token this is."""
        return {"username": self.actor, "may_create": roles.may_create(self.user)}


class MyToken(Route):
    @operation()
    def delete(self) -> None:
        """Revoke this token."""
        api_tokens.revoke(self.user)
