"""Installed outside the checkout. The dependencies are borrowed from this environment, to keep it quick."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
import requests

import bayeskeep as bk
from networks.core.example import CONSTRAINTS
from tests.support.people import PASSWORD
from tests.support.programs import Process, program
from tests.support.servers import ROOT, Api, Server

pytestmark = pytest.mark.slow

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    pytest.importorskip("hatchling")
    git, copy = program("git"), tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT, copy, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "All"]):
        run(git, "-c", "user.name=tests", "-c", "user.email=tests@example.org", *arguments, cwd=copy)
    return copy


@pytest.fixture(params=["wheel", "git"])
def command(request, repository, tmp_path):
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, repository)
        (source,) = tmp_path.glob("*.whl")
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    # A plain path, unlike a site directory, does not bring in the editable installation of the checkout.
    (next(environment.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(environment / "bin/python", *PIP[1:], "install", *OFFLINE, "--ignore-installed", "--no-compile", source)
    return environment / "bin/bayeskeep"


def test_it_serves_and_integrates(command, tmp_path):
    server = Server(tmp_path / "home")
    environment = {name: server.environment[name] for name in ("BAYESKEEP_HOME", "PATH")}
    bk.write(bk.example(), tmp_path / "network.bif")
    (tmp_path / "constraints.json").write_text(json.dumps(CONSTRAINTS))
    run(command, "integrate", "network.bif", "constraints.json", "-o", "fitted.json", cwd=tmp_path, env=environment)
    assert list(bk.query(bk.read(tmp_path / "fitted.json"))["off_work"].values()) == pytest.approx([0.3, 0.7], abs=1e-5)
    assert not server.home.exists()

    (tmp_path / "networks.py").write_text("raise SystemExit('A file in the working directory was imported.')")
    serve = [command, "serve", "--port", str(server.port)]
    server.processes["serve"] = web = Process(serve, tmp_path / "log", cwd=tmp_path, env=environment)
    try:
        server.wait()
        assert all(path.stat().st_mode & 0o077 == 0 for path in [server.home, *server.home.iterdir()])
        browser = requests.Session()
        page = browser.get(server.first_account_link).text
        assert all(browser.get(server.url + asset).ok for asset in re.findall(r'"(/static/[^"]+)"', page))
        account = {"username": "owner", "password1": PASSWORD, "password2": PASSWORD}
        browser.post(server.first_account_link, account | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})

        credentials = {"username": "owner", "password": PASSWORD, "name": "script"}
        api = Api(server.url, requests.post(f"{server.url}/api/v1/sign-in/", json=credentials).json()["token"])
        with (tmp_path / "network.bif").open("rb") as file:
            network = api.post("networks/", files={"file": file}).json()
        assert browser.get(f"{server.url}/networks/{network['id']}/").ok
        job = api.post(f"networks/{network['id']}/constraints/fit/", json={"constraints": CONSTRAINTS}).json()
        assert api.finished(job["id"])["status"] == "succeeded"

        web.popen.terminate()
        assert web.popen.wait(30) == 0
    finally:
        server.stop()
        print(server.output)
