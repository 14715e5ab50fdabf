"""A whole installation as one file, which any later release restores on either kind of database.

It is gzipped JSON lines. The first names the migrations that the rows follow, so a restore goes
to that schema, loads them, and migrates on as any upgrade would.
"""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core import serializers
from django.core.management import call_command
from django.core.management.color import no_style
from django.core.serializers import jsonl
from django.core.serializers.base import DeserializationError
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from planner.errors import refusal

_FORMAT = "railwright-backup-1"
_OWN_APPS = ("accounts", "explorations", "jobs", "projects", "readings", "reviews")
_OTHER_MODELS = ("auth.user", "authtoken.token")
# Large stored files must not all be in memory at once.
_ROWS_AT_ONCE = 20

Migrations = list[tuple[str, str]]


def _models_at(migrations: Migrations) -> dict[str, type[Model]]:
    apps = MigrationExecutor(connection).loader.project_state(migrations).apps
    return {
        model._meta.label_lower: model
        for model in apps.get_models()
        if not model._meta.proxy
        and (model._meta.app_label in _OWN_APPS or model._meta.label_lower in _OTHER_MODELS)
    }


@contextmanager
def _one_moment() -> Iterator[None]:
    """Django's own transaction would make every writer to SQLite wait for it."""
    is_postgres = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ" if is_postgres else "BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def back_up(path: Path) -> None:
    """It is one moment of the database, even while people work."""
    migrations = MigrationExecutor(connection).loader.graph.leaf_nodes()
    partial = path.with_name(f"{path.name}.partial")
    partial.touch(mode=0o600)
    with gzip.open(partial, "wt", encoding="utf-8") as file, _one_moment():
        print(json.dumps({"format": _FORMAT, "migrations": migrations}), file=file)
        for model in _models_at(migrations).values():
            rows = model._base_manager.order_by("pk").iterator(_ROWS_AT_ONCE)
            columns = [field.name for field in model._meta.concrete_fields]
            serializers.serialize("jsonl", rows, stream=file, fields=columns)
    partial.replace(path)


def restore(path: Path) -> None:
    """Into a database with no accounts. If the file is damaged, it stays empty."""
    if User.objects.exists():
        raise refusal("", "This database is in use. Restore into a new data folder or database.")
    try:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            migrations = _migrations_in(file.readline())
            _migrate_back_to(migrations)
            _load(file, _models_at(migrations))
    except (gzip.BadGzipFile, zlib.error, EOFError, UnicodeDecodeError, DeserializationError):
        raise refusal("", f"{path} is damaged, or is no backup. Nothing was restored.") from None
    finally:
        call_command("migrate", verbosity=0)


def _migrations_in(first_line: str) -> Migrations:
    if not first_line.startswith(f'{{"format": "{_FORMAT}"'):
        raise DeserializationError
    migrations = [(app, name) for app, name in json.loads(first_line)["migrations"]]
    if set(migrations) - MigrationExecutor(connection).loader.graph.nodes.keys():
        raise refusal("", "This backup is from a later release. Upgrade Railwright first.")
    return migrations


def _migrate_back_to(migrations: Migrations) -> None:
    executor, then = MigrationExecutor(connection), dict(migrations)
    apps = [app for app in _OWN_APPS if app in executor.loader.migrated_apps]
    executor.migrate([(app, then.get(app)) for app in apps])


@transaction.atomic
def _load(lines: Any, models: dict[str, type[Model]]) -> None:
    class AsTheyWere(jsonl.Deserializer):
        _get_model_from_node = staticmethod(models.__getitem__)

    for row in AsTheyWere(lines):
        row.save()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
