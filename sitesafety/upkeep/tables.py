"""The whole database as lines of JSON, which SQLite and Postgres, and every later version, read alike.

Rows go back into the tables as they were when the backup was made, and are then migrated.
"""

import io
import json
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import batched
from typing import Any
from zipfile import ZipFile

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from detector.errors import Unusable

ROWS_AT_ONCE = 2000

type Migrations = list[tuple[str, str]]


def models_at(migrations: Migrations) -> list[Any]:
    loader = MigrationExecutor(connection).loader
    if unknown := set(migrations) - loader.graph.nodes.keys():
        raise Unusable(
            f"It is from a later version, which has {'.'.join(min(unknown))}. Upgrade first."
        )
    return loader.project_state(migrations).apps.get_models(include_auto_created=True)


def columns_of(model: Any) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def plain(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def allow_pauses() -> None:
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = 0")


@contextmanager
def one_moment() -> Iterator[None]:
    """All that is read within is as of one moment, and no writer waits for it."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
        return
    with transaction.atomic():
        connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        allow_pauses()
        yield


def dump(archive: ZipFile) -> tuple[Migrations, dict[str, int]]:
    """Returns the migrations that the tables are at, and the rows of each."""
    with one_moment():
        migrations, counts = sorted(MigrationExecutor(connection).loader.applied_migrations), {}
        for model in models_at(migrations) if migrations else ():
            table, columns = model._meta.db_table, columns_of(model)
            rows = model._base_manager.order_by().values_list(*columns).iterator(ROWS_AT_ONCE)
            with io.TextIOWrapper(
                archive.open(f"tables/{table}.jsonl", "w", force_zip64=True), "utf-8"
            ) as file:
                print(json.dumps(columns), file=file)
                counts[table] = sum(
                    bool(file.write(json.dumps(row, default=plain) + "\n")) for row in rows
                )
    return migrations, counts


def load_table(archive: ZipFile, model: Any) -> None:
    with archive.open(f"tables/{model._meta.db_table}.jsonl") as file:
        lines = map(json.loads, io.TextIOWrapper(file, "utf-8"))
        fields = [model._meta.get_field(name) for name in next(lines)]
        for rows in batched(lines, ROWS_AT_ONCE, strict=False):
            model._base_manager.bulk_create(
                model(**{f.attname: f.to_python(v) for f, v in zip(fields, row, strict=True)})
                for row in rows
            )


def load(archive: ZipFile, migrations: Migrations) -> None:
    """In place of the tables that there are. The rows arrive all together or not at all."""
    models, executor = models_at(migrations), MigrationExecutor(connection)
    executor.migrate([(app, None) for app in executor.loader.migrated_apps])
    latest = dict(sorted(migrations))
    MigrationExecutor(connection).migrate(list(latest.items()))
    with transaction.atomic():
        allow_pauses()
        for model in models:
            load_table(archive, model)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            connection.cursor().execute(statement)
    call_command("migrate", verbosity=0)
