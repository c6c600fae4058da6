"""Real instances: `bayeskeep serve`, with a Celery worker and the sweep where it is given Redis.

    def test_something(server, page):                   # `server` is shared by the session, and so is its database
        owner = server.user("owner")                    # a new account each time: owner, owner2, ...
        owner.api.post("networks/", json={...})         # requests, under /api/v1/, with the account's token
        owner.sign_in(page)
        page.goto(server.url + "/")
        server.call(function, argument)                 # a module-level function, run against the server's database

`start_server(REDIS_URL=redis.url, DATABASE_URL=postgres.new_database())` starts one for a single test.
"""

import os
import pickle
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests
from django.conf import settings
from django.test import Client
from propcache import cached_property

from accounts.models import User
from accounts.services import tokens
from tests.support.people import make_user
from tests.support.programs import Process, free_port, wait_for

ROOT = Path(__file__).parents[2]


class Api(requests.Session):
    def __init__(self, url, token):
        super().__init__()
        self.url, self.trust_env = url, False
        self.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, url, **options):
        return super().request(method, urljoin(f"{self.url}/api/v1/", url), **{"timeout": 120} | options)

    def finished(self, job_id):
        """The job, once it has ended."""
        return wait_for(lambda: (job := self.get(f"jobs/{job_id}/").json()).get("finished") and job, 120)


@dataclass
class Account:
    url: str
    username: str
    token: str
    session: str

    @cached_property
    def api(self):
        return Api(self.url, self.token)

    def sign_in(self, page):
        page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": self.session, "url": self.url}])


def _create_account(role, fields):
    earlier = User.objects.filter(username__regex=rf"^{role}[0-9]*$").count()
    user = make_user(f"{role}{earlier + 1}" if earlier else role, **fields)
    client = Client()
    client.force_login(user)
    return user.username, tokens.create(user, "tests")[1], client.session.session_key


class Server:
    def __init__(self, home, **environment):
        self.home, self.port, self.processes = home, free_port(), {}
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        own = {"BAYESKEEP_HOME": home, "PORT": self.port, "PYTHONPATH": ROOT, "OPENBLAS_NUM_THREADS": 1}
        self.environment = inherited | {name: str(value) for name, value in (own | environment).items()}

    def start(self):
        self.spawn("serve")
        if "REDIS_URL" in self.environment:
            self.spawn("worker")
            self.spawn("sweep")
        return self.wait()

    def spawn(self, name, *arguments):
        command = [sys.executable, "-m", "bayeskeep", *(arguments or [name])]
        self.processes[name] = Process(command, self.home / f"{name}.log", env=self.environment, cwd=self.home)

    def wait(self):
        def is_up():
            assert self.processes["serve"].popen.poll() is None, self.output
            try:
                return requests.get(f"{self.url}/healthz", timeout=60).ok
            except requests.ConnectionError:
                return False

        wait_for(is_up)
        return self

    def run(self, *arguments):
        """A `bayeskeep` command that ends."""
        command = [sys.executable, "-m", "bayeskeep", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=120)

    @cached_property
    def _console(self):
        command = [sys.executable, "-m", "tests.support.console"]
        return subprocess.Popen(command, env=self.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def call(self, function, *arguments):
        pickle.dump((function, arguments), self._console.stdin)
        self._console.stdin.flush()
        result, failure = pickle.load(self._console.stdout)
        assert not failure, failure
        return result

    def user(self, role, **fields):
        return Account(self.url, *self.call(_create_account, role, fields))

    @property
    def output(self):
        return "".join(process.output for process in self.processes.values())

    @property
    def first_account_link(self):
        return re.findall(r"http\S+/join/\S+", self.output)[-1]

    def stop(self):
        for process in self.processes.values():
            process.stop()
        if console := vars(self).pop("_console", None):
            console.kill()
            console.communicate()


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory):
    instance = Server(tmp_path_factory.mktemp("migrated"))
    subprocess.run([sys.executable, "-m", "tests.support.console"], env=instance.environment, input=b"", check=True)
    return instance.home / "bayeskeep.sqlite3"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    instance = Server(tmp_path_factory.mktemp("server"))
    try:
        yield instance.start()
    finally:
        instance.stop()


@pytest.fixture
def new_server(tmp_path_factory, migrated_database):
    """`new_server(**environment)` is an instance that has yet to be started."""
    instances = []

    def create(**environment):
        instances.append(Server(tmp_path_factory.mktemp("server"), **environment))
        shutil.copy(migrated_database, instances[-1].home)
        return instances[-1]

    yield create
    for instance in instances:
        instance.stop()
        print(instance.output)


@pytest.fixture
def start_server(new_server):
    return lambda **environment: new_server(**environment).start()
