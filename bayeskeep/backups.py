"""Writes and restores backups: zip files, for either database, of a manifest and JSON lines for each table.

The manifest names the migrations that had been applied. Restoring builds the tables as they were then, fills them, and
migrates on from there, so a later release reads a backup exactly as it would upgrade the instance.
"""

import json
import os
import zlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from accounts.models import User
from bayeskeep import database
from groundwork.errors import Error

FORMAT = "bayeskeep-backup/1"
MANIFEST = "manifest.json"
# Sessions, failed sign-ins and receipts are short-lived, and some depend on the secret key, which is not copied.
LEFT_OUT = {"auth", "axes", "contenttypes", "groundwork", "sessions"}
BATCH = 200

Migration = tuple[str, str]


def back_up(path: Path) -> None:
    """Writes the instance as it was at one moment, without holding it up. The file appears whole or not at all."""
    if path.exists():
        raise Error(f"{path} exists already. Choose another name, since a backup never overwrites.")
    if not _has_accounts():
        raise Error("This instance is empty. Are BAYESKEEP_HOME and DATABASE_URL as the server has them?")
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as partial:
        try:
            with _snapshot(), ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                _write(archive)
            partial.flush()
            os.fsync(partial.fileno())
            partial.close()
            Path(partial.name).replace(path)
        finally:
            Path(partial.name).unlink(missing_ok=True)


def restore(file: IO[bytes]) -> None:
    """Fills an instance that has no accounts, and migrates it to this release."""
    if _has_accounts():
        raise Error("This instance has accounts already. Restore into a new BAYESKEEP_HOME or an empty database.")
    try:
        with ZipFile(file) as archive:
            _read(archive)
    except (BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise Error(f"This file is damaged, or is not a backup of BayesKeep: {error}") from None
    except (IntegrityError, DataError) as error:
        raise Error(
            f"This database refuses some of the backup's rows, so nothing was restored: {' '.join(str(error).split())} "
            "If two usernames differ only in case, restore into SQLite first, and then restore a backup of that."
        ) from None
    database.migrate()


def _has_accounts() -> bool:
    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        # `atomic` would take the write lock. A transaction that only reads sees one state of the log.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")


def _applied(loader: MigrationLoader) -> list[Migration]:
    return sorted(name for name in loader.applied_migrations if name[0] not in LEFT_OUT)


def _models(loader: MigrationLoader, migrations: list[Migration]) -> list[Any]:
    """The models as `migrations` left them, which need not be as this release has them."""
    if unknown := [name for name in migrations if name not in loader.graph.nodes]:
        raise Error(f"This data is from a later release (it has the migration {'.'.join(unknown[0])}). Upgrade first.")
    models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.app_label not in LEFT_OUT]


def _write(archive: ZipFile) -> None:
    loader = MigrationLoader(connection)
    migrations = _applied(loader)
    archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "migrations": migrations}))
    for model in _models(loader, migrations):
        with archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True) as file:
            for row in model._base_manager.order_by("pk").values().iterator(BATCH):
                file.write(json.dumps(row, default=_as_text).encode() + b"\n")


def _as_text(value: object) -> str:
    # Django's own encoder would cut times to milliseconds.
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _read(archive: ZipFile) -> None:
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] != FORMAT:
        raise Error(f'This backup is in the format "{manifest["format"]}", which needs a later release.')
    migrations = [(app, name) for app, name in manifest["migrations"]]
    loader = MigrationLoader(connection)
    models = _models(loader, migrations)

    _drop_tables(loader)
    # Only the last ones are named. Django takes a target that an earlier target depends on as a request to go back.
    last = [name for name in migrations if loader.graph.node_map[name].children.isdisjoint(migrations)]
    MigrationExecutor(connection).migrate(list(last))
    # Foreign keys are checked at the commit, so the tables can come in any order.
    with transaction.atomic():
        for model in models:
            with archive.open(f"{model._meta.db_table}.jsonl") as file:
                _fill(model, map(json.loads, file))
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            connection.cursor().execute(statement)


def _drop_tables(loader: MigrationLoader) -> None:
    """Drops the empty tables of an instance that was started once. Migrating back would need every step reversible."""
    with connection.schema_editor() as editor:
        for model in _models(loader, _applied(loader)):
            if not model._meta.auto_created:
                editor.delete_model(model)
        for app, name in _applied(loader):
            MigrationRecorder(connection).record_unapplied(app, name)


def _fill(model: Any, rows: Iterator[dict[str, Any]]) -> None:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    for field in fields.values():
        field.auto_now = field.auto_now_add = False
    instances = (model(**{name: fields[name].to_python(value) for name, value in row.items()}) for row in rows)
    while batch := list(islice(instances, BATCH)):
        model._base_manager.bulk_create(batch)
