"""Setting things up when they are first needed."""

import secrets

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from qaeval import home


def migrate() -> None:
    """Create the database, or bring it up to this version."""
    with home.lock("migrate"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)


def reset_login(username: str) -> str:
    """Make sure that this administrator exists, and return their new random password."""
    password = secrets.token_hex(8)
    user, _ = User.objects.get_or_create(username=username, defaults={"is_staff": True, "is_superuser": True})
    user.set_password(password)
    user.save()
    return password
