"""A server that is stopped in an orderly way costs its jobs nothing."""

import os
import signal

import pytest

from tests.service.sample_jobs import SampleJob, has_ended
from tests.support.programs import wait_for


@pytest.fixture
def interruptible():
    """A shell starts a background command with SIGINT ignored, and the server would inherit that from the tests."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def test_a_job_outlives_three_clean_restarts(interruptible, start_server, tmp_path):
    server = start_server()
    job, web = SampleJob(server, server.user("owner"), wait_for=str(tmp_path / "gate")), server.processes["serve"]
    # Docker signals the first process, systemd all of them, and Ctrl-C all of them.
    for send, number in [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGTERM), (os.killpg, signal.SIGINT)]:
        pid = job.pid()
        send(web.popen.pid, number)
        assert web.popen.wait(60) == 0
        wait_for(lambda pid=pid: has_ended(pid))
        web.start()
        server.wait()
    # It still has its attempts for a real crash.
    os.kill(job.pid(), signal.SIGKILL)
    (tmp_path / "gate").touch()
    assert job.ending() == ("succeeded", 5, 1)
    assert "Traceback" not in server.output
