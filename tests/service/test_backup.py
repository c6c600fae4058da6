import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.apps import apps

from accounts.models import User
from bayeskeep.backups import LEFT_OUT
from networks.core.example import example
from networks.services.creation import create_network
from tests.service.sample_jobs import SampleJob


def store_network(username):
    create_network(User.objects.get(username=username), example(), "Imported")


def every_row():
    models = [model for model in apps.get_models(include_auto_created=True) if model._meta.app_label not in LEFT_OUT]
    return {model._meta.label: list(model.objects.order_by("pk").values()) for model in models}


def succeeds(command):
    assert command.returncode == 0, command.stderr


def refused(command):
    assert command.returncode == 1
    (line,) = command.stderr.splitlines()
    return line


def test_a_running_instance_goes_to_postgresql_and_back_unchanged(start_server, new_server, postgres, tmp_path):
    source = start_server()
    owner = source.user("owner", display_name="Öwner")
    source.call(store_network, owner.username)
    SampleJob(source, owner).ending()
    rows = source.call(every_row)
    assert rows["networks.Cpt"]
    succeeds(source.run("backup", tmp_path / "sqlite.zip"))
    assert (tmp_path / "sqlite.zip").stat().st_mode & 0o077 == 0
    assert "has accounts already" in refused(source.run("restore", tmp_path / "sqlite.zip"))

    middle = new_server(DATABASE_URL=postgres.new_database())
    succeeds(middle.run("restore", tmp_path / "sqlite.zip"))
    assert middle.call(every_row) == rows
    # New rows get numbers of their own.
    middle.call(store_network, middle.user("engineer").username)
    succeeds(middle.run("backup", tmp_path / "postgres.zip"))

    last = new_server()
    succeeds(last.run("restore", tmp_path / "postgres.zip"))
    assert last.call(every_row) == middle.call(every_row)


def test_a_backup_with_fewer_migrations_is_brought_up_to_date(new_server, tmp_path):
    with ZipFile(tmp_path / "backup.zip", "w") as archive:
        manifest = {"format": "bayeskeep-backup/1", "migrations": [["accounts", "0001_initial"]]}
        archive.writestr("manifest.json", json.dumps(manifest))
        archive.writestr("accounts_user.jsonl", json.dumps({"id": 7, "username": "owner"}))
        for table in ("token", "invitation", "passwordreset", "auditentry"):
            archive.writestr(f"accounts_{table}.jsonl", "")
    server = new_server()
    succeeds(server.run("restore", tmp_path / "backup.zip"))
    with closing(sqlite3.connect(server.home / "bayeskeep.sqlite3")) as database:
        assert database.execute("SELECT id FROM accounts_user LEFT JOIN networks_membership USING (id)").fetchall() == [
            (7,)
        ]


@pytest.mark.parametrize(
    ("migration", "words"), [("0001_initial", "is damaged"), ("9999_to_come", "from a later release")]
)
def test_a_backup_that_cannot_be_restored(new_server, tmp_path, migration, words):
    with ZipFile(tmp_path / "backup.zip", "w") as archive:
        manifest = {"format": "bayeskeep-backup/1", "migrations": [["accounts", migration]]}
        archive.writestr("manifest.json", json.dumps(manifest))
    assert words in refused(new_server().run("restore", tmp_path / "backup.zip"))
