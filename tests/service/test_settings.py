"""Environment variables are taken as written, or refused by name."""

import subprocess
import sys

import pytest
import requests

from bayeskeep.environment import mail_settings
from tests.support.servers import Server


def setting(home, name, **environment):
    command = [sys.executable, "-c", f"from bayeskeep.settings import {name}; print({name})"]
    return subprocess.run(command, env=Server(home, **environment).environment, capture_output=True, text=True)


@pytest.mark.parametrize("key", ["$PATH", "$ecret-" * 8])
def test_a_secret_key_may_begin_with_a_dollar(tmp_path, key):
    assert setting(tmp_path, "SECRET_KEY", BAYESKEEP_SECRET_KEY=key).stdout.strip() == key


@pytest.mark.parametrize(
    "wrong",
    [
        {"BAYESKEEP_JOBS_AT_ONCE": "0"},
        {"PORT": "eighty"},
        {"BAYESKEEP_CACHE_MIB": "1GB"},
        {"BAYESKEEP_INFERENCE_MIB": "-1"},
        {"BAYESKEEP_TIME_ZONE": "Europe/Nowhere"},
        {"EMAIL_URL": "imap://user:hidden@127.0.0.1"},
        {"DATABASE_URL": "mysql://user:hidden@127.0.0.1/name"},
    ],
    ids=lambda wrong: next(iter(wrong)),
)
def test_a_wrong_value_is_refused_by_name(tmp_path, wrong):
    (line,) = Server(tmp_path, **wrong).run("health").stderr.splitlines()
    assert line.startswith(f"Error: {next(iter(wrong))} should be")
    assert "hidden" not in line


def test_each_kind_of_mail_server_has_its_usual_port():
    ports = [mail_settings(f"{scheme}://127.0.0.1")["EMAIL_PORT"] for scheme in ("smtp", "smtp+tls", "smtps")]
    assert ports == [25, 587, 465]


def test_a_printed_reset_link_leads_to_the_running_server(server, monkeypatch):
    owner = server.user("owner")
    monkeypatch.delitem(server.environment, "PORT")
    link = server.run("reset-password", owner.username).stdout.strip()
    assert link.startswith(f"{server.url}/reset/")
    assert "Choose a new password" in requests.get(link, timeout=60).text
