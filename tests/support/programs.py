"""Other people's programs, run as real processes on loopback. A test that needs one skips where it is absent."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

import psycopg
import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=60):
    """What `condition` returns once that is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s."
        time.sleep(0.05)
    return value


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(*names, path=None):
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return found or pytest.skip(f"{names[0]} is not installed.")


class Process:
    """A command with a process group of its own, so that whatever it starts can be ended with it."""

    def __init__(self, command, log, **options):
        self.command, self.log, self.options = command, log, options
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.popen = subprocess.Popen(self.command, stdout=log, stderr=log, start_new_session=True, **self.options)

    def kill(self):
        """kill -9, of the one process."""
        self.popen.kill()
        self.popen.wait()

    def stop(self):
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()

    @property
    def output(self):
        return self.log.read_text()


class Redis(Process):
    def __init__(self, directory, arguments=("--save", "")):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        command = [program("redis-server"), *arguments, "--bind", "127.0.0.1", "--port", str(self.port)]
        super().__init__(command, directory / "redis.log", cwd=directory)

    def start(self):
        super().start()
        wait_for(lambda: listening(self.port))


class Postgres:
    """A temporary cluster. PostgreSQL refuses to run as root, so root runs it as nobody."""

    def __init__(self):
        debian = [str(path) for path in sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
        self.pg_ctl = program("pg_ctl", path=os.pathsep.join([*debian, os.environ["PATH"]]))
        self.user = "nobody" if os.geteuid() == 0 else None
        self.directory, self.port, self.numbers = Path(mkdtemp(prefix="bayeskeep-postgres-")), free_port(), count()
        if self.user:
            shutil.chown(self.directory, self.user)
        self.control("init", "-o", "--username=postgres --auth=trust --encoding=UTF8 --no-locale --no-sync")
        self.start()

    def control(self, *arguments):
        command = [self.pg_ctl, "--silent", "--pgdata", self.directory / "data", *arguments]
        subprocess.run(command, check=True, user=self.user, cwd=self.directory, timeout=60)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -F"
        self.control("start", "--log", self.directory / "log", "-o", options)

    def crash(self):
        self.control("stop", "--mode", "immediate")

    def new_database(self):
        """The URL of an empty database."""
        server, name = f"postgres://postgres@127.0.0.1:{self.port}", f"instance_{next(self.numbers)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


@pytest.fixture(scope="session")
def postgres():
    cluster = Postgres()
    yield cluster
    cluster.crash()
    shutil.rmtree(cluster.directory)


@pytest.fixture
def redis(tmp_path):
    server = Redis(tmp_path)
    yield server
    server.stop()
