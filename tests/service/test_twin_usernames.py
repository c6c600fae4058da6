"""Release 0.1.0 on SQLite could store two usernames that differ only in the case of a letter outside ASCII."""

import json
from zipfile import ZipFile

import psycopg
import pytest

from accounts.models import User


def found_ids():
    return [User.objects.get_by_natural_key(name).pk for name in ("Émile", "émile", "ÉMILE")]


@pytest.mark.slow
def test_both_accounts_open_and_reach_postgresql(new_server, postgres, tmp_path):
    with ZipFile(tmp_path / "old.zip", "w") as archive:
        manifest = {"format": "bayeskeep-backup/1", "migrations": [["accounts", "0001_initial"]]}
        archive.writestr("manifest.json", json.dumps(manifest))
        users = [{"id": 1, "username": "Émile"}, {"id": 2, "username": "émile"}]
        archive.writestr("accounts_user.jsonl", "\n".join(map(json.dumps, users)))
        for table in ("token", "invitation", "passwordreset", "auditentry"):
            archive.writestr(f"accounts_{table}.jsonl", "")
    url = postgres.new_database()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE folds_case TEMPLATE template0 LC_CTYPE 'C.UTF-8'")
    on_postgresql, on_sqlite = new_server(DATABASE_URL=url.rpartition("/")[0] + "/folds_case"), new_server()

    (refusal,) = on_postgresql.run("restore", tmp_path / "old.zip").stderr.splitlines()
    assert "émile" in refusal
    assert "restore into SQLite first" in refusal

    assert on_sqlite.run("restore", tmp_path / "old.zip").returncode == 0
    assert on_sqlite.call(found_ids) == [1, 2, 1]
    assert on_sqlite.run("backup", tmp_path / "new.zip").returncode == 0
    assert on_postgresql.run("restore", tmp_path / "new.zip").returncode == 0
    assert on_postgresql.call(found_ids) == [1, 2, 1]
