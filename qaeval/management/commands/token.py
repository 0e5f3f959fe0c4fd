from typing import Any

from django.contrib.auth.models import Permission, User
from django.core.exceptions import ValidationError
from django.core.management.base import CommandParser

from qaeval.errors import QaevalError
from qaeval.management import base
from qaeval.safety import api_tokens


class Command(base.Command):
    help = "Print a user's token for the REST API, making one if they have none."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USERNAME")
        actions = parser.add_mutually_exclusive_group()
        actions.add_argument("--create", action="store_true", help="add the user if new; they may create studies")
        actions.add_argument("--renew", action="store_true", help="replace the token with a new one")
        actions.add_argument("--revoke", action="store_true", help="remove the token, and print none")

    def handle(self, *args: Any, **options: Any) -> None:
        username = options["username"]
        user = User.objects.filter(username=username).first() or (self._add(username) if options["create"] else None)
        if user is None:
            raise QaevalError(f"There is no user called {username!r}. To add them, give --create.")
        if options["revoke"]:
            api_tokens.revoke(user)
            self.say(f"{username} has no token now.")
        elif not user.is_active:
            raise QaevalError(f"{username} is inactive, so no token of theirs would work.")
        else:
            print(api_tokens.issue(user, renew=options["renew"]))

    def _add(self, username: str) -> User:
        user = User(username=username, is_staff=True)
        user.set_unusable_password()
        try:
            user.full_clean()
        except ValidationError as error:
            raise QaevalError(f"{username!r} can't name a user. {' '.join(error.messages)}") from error
        user.save()
        user.user_permissions.add(Permission.objects.get_by_natural_key("add_study", "qaeval", "study"))
        self.say(f"Added {username}. To let them log in too, run: qaeval changepassword {username}")
        return user
