"""Runs on whichever database the suite does. The commands themselves are tested with the services."""

from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

from django.db import connection

from accounts.services import tokens
from bayeskeep import backups
from tests.support.people import make_user


def test_a_backup_neither_waits_for_a_writer_nor_sees_its_work(transactional_db, tmp_path):
    make_user("owner")
    written = []

    def write():
        written.append(tokens.create(make_user("latecomer"), "late"))
        connection.close()

    def write_after_the_first_table(execute, sql, *arguments):
        if "accounts_token" in sql and not written:
            with ThreadPoolExecutor(1) as pool:
                pool.submit(write).result()
        return execute(sql, *arguments)

    with connection.execute_wrapper(write_after_the_first_table):
        backups.back_up(tmp_path / "backup.zip")
    with ZipFile(tmp_path / "backup.zip") as archive:
        assert written
        assert archive.read("accounts_token.jsonl") == b""
        assert len(archive.read("accounts_user.jsonl").splitlines()) == 1
