"""Plain SQL, for the statements that every task runs while other workers wait for their turn.

Django takes several times as long to write such a statement as the database takes to run it. Each one must work on both
SQLite and PostgreSQL. Anywhere else, use querysets.
"""

from collections.abc import Sized
from datetime import datetime
from typing import Any

from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import DateTimeField

_TIME: "DateTimeField[datetime, datetime]" = DateTimeField()


def run(statement: str, *parameters: object) -> list[tuple[Any, ...]]:
    """Returns the rows as the driver gives them, so use `objects` to read times or JSON."""
    connection = transaction.get_connection()
    values: list[Any] = [_TIME.get_db_prep_value(p, connection) if isinstance(p, datetime) else p for p in parameters]
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall() if cursor.description else []


def objects(model: Any, where: str, *parameters: object, columns: str = "*") -> list[Any]:
    """Any column that is left out is fetched when it is first used."""
    return list(model.objects.raw(f"SELECT {columns} FROM {model._meta.db_table} WHERE {where}", parameters))


def known(model: Any, **values: object) -> Any:
    """A stored row of which some columns are known. Name them in the model's order. Others are fetched when used."""
    return model.from_db(DEFAULT_DB_ALIAS, list(values), list(values.values()))


def places(values: Sized, each: str = "%s") -> str:
    return ", ".join([each] * len(values))


def row_lock() -> str:
    """The end of a SELECT that locks its rows. SQLite has none, since its transactions lock the whole database."""
    return "FOR NO KEY UPDATE" if transaction.get_connection().vendor == "postgresql" else ""
