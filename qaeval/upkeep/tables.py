"""The database as plain rows, which mean the same on SQLite and on PostgreSQL.

Tables are read and written through the models of the migrations that the rows belong to. So a backup can be made
before an upgrade has migrated anything, and be restored by any later version.
"""

from base64 import b64encode
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import islice
from typing import Any

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Max, Model

from qaeval.errors import QaevalError
from qaeval.studies.core.sql import snapshot as snapshot

Migration = tuple[str, str]
Table = type[Model]


@contextmanager
def replacing(migrations: Collection[Migration]) -> Iterator[None]:
    """One transaction, which starts with empty tables as these migrations make them."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        if applied_migrations() != set(migrations):
            with connection.schema_editor() as editor:
                for name in _ours() + ["django_migrations"] * MigrationRecorder(connection).has_table():
                    editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
            latest = dict(sorted(migrations))
            MigrationExecutor(connection).migrate(list(latest.items()))
        for statement in connection.ops.sql_flush(no_style(), _ours(), reset_sequences=True):
            _execute(statement)
        if connection.vendor == "postgresql":
            _execute("SET CONSTRAINTS ALL DEFERRED")  # A migration may have asked for the opposite.
        yield


def upgrade() -> None:
    """Inside a transaction, PostgreSQL alters a table only once the checks on its changed rows have run."""

    def after_each(action: str, *_: object) -> None:
        if action == "apply_success":
            connection.check_constraints()

    executor = MigrationExecutor(connection, after_each)
    executor.migrate(executor.loader.graph.leaf_nodes())
    ContentType.objects.clear_cache()
    emit_post_migrate_signal(0, False, connection.alias)  # New tables get their permissions.


def applied_migrations() -> set[Migration]:
    installed = {app.label for app in apps.get_app_configs()}
    return {key for key in MigrationRecorder(connection).applied_migrations() if key[0] in installed}


def as_of(migrations: Collection[Migration]) -> dict[str, Table]:
    """The tables by name."""
    loader = MigrationLoader(None)
    if unknown := sorted(set(migrations) - loader.graph.nodes.keys()):
        raise QaevalError(f"The data is from a newer qaeval, with the migration {'.'.join(unknown[0])}. Upgrade first.")
    models = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if not model._meta.proxy}


def holds_data() -> bool:
    names = {"qaeval_study", "auth_user"}.intersection(_ours())
    return any(_execute(f"SELECT 1 FROM {name} LIMIT 1") for name in names)


def columns(table: Table) -> list[str]:
    return [field.attname for field in table._meta.concrete_fields]


def rows(table: Table) -> Iterator[Sequence[Any]]:
    return table._base_manager.order_by("pk").values_list(*columns(table)).iterator(chunk_size=200)


def as_text(value: object) -> str:
    """For the values that JSON lacks, in the forms that fields parse. Django's own encoder drops microseconds."""
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else str(value)


def insert(table: Table, names: Sequence[str], values: Iterable[Sequence[Any]]) -> int:
    """In SQL, since saving a model would stamp it with the present time."""
    database = connections[DEFAULT_DB_ALIAS]
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields, quote = [by_name[name] for name in names], database.ops.quote_name
    listed, slots = ", ".join(quote(field.column or "") for field in fields), ", ".join(["%s"] * len(fields))
    ready = (
        [field.get_db_prep_save(field.to_python(value), database) for field, value in zip(fields, row, strict=True)]
        for row in values
    )
    inserted = 0
    with database.cursor() as cursor:
        while batch := list(islice(ready, 500)):
            cursor.executemany(f"INSERT INTO {quote(table._meta.db_table)} ({listed}) VALUES ({slots})", batch)
            inserted += len(batch)
        for statement in database.ops.sequence_reset_sql(no_style(), [table]):
            cursor.execute(statement)
    return inserted


def skip_ids(table: Table, gap: int) -> None:
    name, last = table._meta.db_table, (table._base_manager.aggregate(last=Max("pk"))["last"] or 0) + gap
    if connection.vendor == "postgresql":
        _execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", name, last)
    else:
        _execute("DELETE FROM sqlite_sequence WHERE name = %s", name)
        _execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", name, last)


def other_connections() -> int:
    """Only PostgreSQL can tell."""
    if connection.vendor != "postgresql":
        return 0
    others = "datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
    return len(_execute(f"SELECT 1 FROM pg_stat_activity WHERE {others}"))


def _ours() -> list[str]:
    """Whatever else shares the database is left alone."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    names = connection.introspection.table_names()
    return [name for name in names if name.startswith(prefixes) and name != "django_migrations"]


def _execute(statement: str, *parameters: str | int) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else []
