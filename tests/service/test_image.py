"""The Dockerfile's Debian packages, in a root that holds nothing else but what `python:3.11-slim` gives Python.

No container engine is needed. mmdebstrap unpacks the packages, and this Python, its libraries and the checkout are
mounted into that root, in a namespace that ends with the process.
"""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import requests

import bayeskeep as bk
from networks.core.example import CONSTRAINTS
from tests.support.programs import Process, program
from tests.support.servers import ROOT, Api, Server

pytestmark = pytest.mark.slow

DOCKERFILE = (ROOT / "Dockerfile").read_text()
SUITE = re.findall(r"FROM python:\S+-slim-(\w+)", DOCKERFILE)[-1]
LIBRARIES = re.search(r'ARG LIBRARIES="(.*)"', DOCKERFILE)[1].split()
USER = int(re.search(r"USER (\d+)", DOCKERFILE)[1])
SLIM = ["libc6", "libstdc++6", "zlib1g", "libssl3", "libsqlite3-0", "libffi8", "libbz2-1.0", "liblzma5", "tzdata"]
PYTHON = Path(sys.executable).resolve()


class Container(Server):
    def __init__(self, root, packages):
        if os.geteuid() or sys.base_prefix == "/usr":
            pytest.skip("This needs root, and a Python that is built apart from the system's, as the image's is.")
        unpack = [program("mmdebstrap"), "--quiet", "--variant=extract", f"--include={','.join(packages)}"]
        subprocess.run([*unpack, SUITE, root, "http://deb.debian.org/debian"], check=True, timeout=300)
        super().__init__(root)
        (root / "tmp").chmod(0o1777)
        (root / "data").mkdir(0o700)
        os.chown(root / "data", USER, USER)
        libraries = Path(sysconfig.get_path("purelib")).resolve()
        self.mounts = [Path(sys.base_prefix).resolve(), libraries, ROOT]
        self.environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": f"{ROOT}:{libraries}",
            "BAYESKEEP_HOME": "/data",
            "PORT": str(self.port),
        }

    def command(self, *arguments):
        steps = [["mount", "--mkdir", "--bind", "-o", "ro", path, f"{self.home}{path}"] for path in self.mounts]
        steps.append(["exec", "chroot", f"--userspec={USER}:{USER}", self.home, PYTHON, "-m", "bayeskeep", *arguments])
        return ["unshare", "--mount", "sh", "-ec", "\n".join(shlex.join(map(str, step)) for step in steps)]

    def spawn(self, name):
        self.processes[name] = Process(self.command(name), self.home / f"{name}.log", env=self.environment)


@pytest.fixture(scope="module")
def backup(server, tmp_path_factory):
    """A backup that only root can read, and the token of an account in it."""
    owner, path = server.user("owner"), tmp_path_factory.mktemp("backup") / "today.zip"
    assert server.run("backup", path).returncode == 0
    assert path.stat().st_mode & 0o077 == 0
    return path, owner.token


@pytest.mark.parametrize("libraries", [LIBRARIES, []], ids=["the image", "a host without its libraries"])
def test_it_restores_serves_lays_out_and_runs_a_job(libraries, backup, tmp_path):
    container, (path, token) = Container(tmp_path / "root", SLIM + libraries), backup
    manual = re.search(r"web bayeskeep (restore \S+) < today.zip", (ROOT / "docs/deployment.md").read_text())[1]
    subprocess.run(container.command(*manual.split()), input=path.read_bytes(), env=container.environment, check=True)
    bk.write(bk.example(), tmp_path / "network.bif")
    unplaced = re.sub(r"property[^;]*;", "", (tmp_path / "network.bif").read_text())
    try:
        api = Api(container.start().url, token)
        assert requests.get(f"{container.url}/static/css/base.css", timeout=60).ok
        network = api.post("networks/", files={"file": ("network.bif", unplaced)}).json()
        job = api.post(f"networks/{network['id']}/constraints/fit/", json={"constraints": CONSTRAINTS}).json()
        assert api.finished(job["id"])["status"] == "succeeded"
        assert ("Graphviz cannot be loaded" in container.output) == (not libraries)
    finally:
        container.stop()
        print(container.output)
