import subprocess
import sys

import numpy as np
import pytest
import requests
from click.testing import CliRunner

import bayeskeep as bk
from bayeskeep.cli import main
from tests.support.programs import free_port
from tests.support.servers import ROOT


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bk.write(bk.example(), "network.json")
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


def test_convert_prints_the_import_report(command, tmp_path):
    bif = "network n {}\nvariable a {type discrete [2] {x, y};}\nprobability (a) {table 0.333, 0.666;}\n"
    (tmp_path / "rounded.bif").write_text(bif)
    (note,) = bk.read_with_report("rounded.bif").report
    assert str(note) in command("convert rounded.bif out.xdsl").stdout
    assert bk.query(bk.read("out.xdsl"))["a"]["x"] == pytest.approx(1 / 3)


def test_convert_gives_the_notices_of_the_files_tab(command):
    linked = {"name": "Survey", "variables": ["season", "vaccinated"]}
    sizes = bk.example().sizes(linked["variables"])
    table = np.random.default_rng(0).dirichlet(np.ones(np.prod(sizes))).tolist()
    bk.write(bk.integrate(bk.example(), [linked | {"table": table}], "addnode").network, "fitted.json")
    for notice, given, not_given in [
        ("pyAgrum misreads", "out.xdsl", "out.bifxml"),
        ("Added nodes are folded", "out.xdsl", "out.xdsl --unfolded"),
        ("Added nodes are folded", "out.bif", "out.json"),
    ]:
        assert notice in command(f"convert fitted.json {given}").stdout
        assert notice not in command(f"convert fitted.json {not_given}").stdout


def test_integrate_reads_a_spreadsheet_and_shows_progress(command, tmp_path):
    yes, no = bk.example()["off_work"].outcomes
    (tmp_path / "survey.csv").write_text(f"off_work,probability\n{yes},0.4\n{no},0.6\n")
    assert "residual" in command("integrate network.json survey.csv -o out.bif").stderr
    assert bk.query(bk.read("out.bif"))["off_work"][yes] == pytest.approx(0.4, abs=1e-5)


@pytest.mark.parametrize(("options", "share"), [("", 10), ("--prior-n 40", 40), ("--exact", 0)])
def test_integrate_weighs_counts_unless_they_are_said_to_be_exact(command, tmp_path, options, share):
    (tmp_path / "trial.csv").write_text("illness \\ off_work,yes,no\nflu,1,39\n")
    said = command(f"integrate network.json trial.csv -o out.json --given illness {options}").stdout
    before, after = (bk.query(bk.read(f"{name}.json"), {"illness": "flu"}) for name in ("network", "out"))
    assert after["off_work"]["yes"] == pytest.approx((share * before["off_work"]["yes"] + 1) / (share + 40), abs=1e-6)
    assert ("disagrees with the network" in said) == bool(share)


def test_integrate_must_be_told_how_counts_were_sampled(command, tmp_path):
    (tmp_path / "study.csv").write_text("vaccinated \\ season,winter,summer\nyes,120,30\nno,80,170\n")
    line = "integrate network.json study.csv -o out.json"
    assert "--given NODE" in command(line).output
    assert not (tmp_path / "out.json").exists()
    for options, given in (("--joint", ()), ("--given season --unit counts", ("season",))):
        command(f"{line} {options}")
        assert bk.read("out.json").constraints[0].given == given


def test_integrate_takes_a_case_control_study_and_a_survey_together(command, tmp_path):
    (tmp_path / "cases.csv").write_text("off_work \\ vaccinated,yes,no\nyes,50,150\nno,80,120\n")
    (tmp_path / "survey.csv").write_text("off_work \\ season,winter,summer\nyes,120,110\nno,280,490\n")
    line = "integrate network.json cases.csv survey.csv -o out.json"
    assert "--given cases.csv:NODE" in command(line).output
    command(f"{line} --given cases.csv:off_work --joint")
    assert {c.name: c.given for c in bk.read("out.json").constraints} == {"cases": ("off_work",), "survey": ()}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("convert missing.bif out.json", "missing.bif"),
        ("integrate network.json missing.json -o out.json", "missing.json"),
        ("integrate network.json cut.json -o out.json", "not valid JSON"),
        ("reset-password ownr", 'Did you mean "owner"'),
        ("backup network.json", "never overwrites"),
        ("worker", "needs REDIS_URL"),
    ],
)
def test_a_refusal_is_one_line(command, tmp_path, owner, line, words):
    (tmp_path / "cut.json").write_text("[{")
    result = command(line)
    assert result.exit_code == 1
    (message,) = result.output.splitlines()
    assert words in message


def test_reset_password_prints_a_link(command, owner, client):
    assert "Choose a new password" in client.get(command("reset-password owner").stdout.strip()).text


def test_serve_says_what_stops_it(server, new_server):
    assert "choose another with --port" in server.run("serve").stderr
    away = new_server(DATABASE_URL=f"postgres://bayeskeep@127.0.0.1:{free_port()}/none")
    assert away.run("serve").stderr.startswith("Error: The database cannot be used")


def test_behind_a_tls_proxy(new_server):
    server = new_server(BAYESKEEP_URL="https://bayeskeep.example", DJANGO_SETTINGS_MODULE="bayeskeep.settings").start()
    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    subprocess.run(check, env=server.environment, check=True, timeout=120)
    assert server.first_account_link.startswith("https://bayeskeep.example/join/")

    def get(scheme):
        headers = {"Host": "bayeskeep.example", "X-Forwarded-Proto": scheme}
        return requests.get(f"{server.url}/sign-in/", headers=headers, allow_redirects=False, timeout=60)

    assert get("http").headers["Location"] == "https://bayeskeep.example/sign-in/"
    assert "Secure" in get("https").headers["Set-Cookie"]
    assert "Strict-Transport-Security" in get("https").headers
