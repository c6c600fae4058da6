"""A server that is stopped in an orderly way costs its jobs nothing."""

import os
import signal

import pytest

from tests.service.sample_jobs import SampleJob, has_ended
from tests.support.programs import wait_for


@pytest.mark.slow
def test_a_job_outlives_three_clean_restarts(start_server, tmp_path):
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
