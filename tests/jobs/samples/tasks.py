"""A job that behaves as its arguments say. Saving leaves an audit entry, so that results can be counted."""

import ctypes
import os
import resource
import signal
import time
from pathlib import Path

from django.db import transaction

from accounts.services import audit
from groundwork.errors import Conflict, Error
from jobs.kinds import Done, Kind, register


def run(job, progress):
    arguments = job.arguments
    progress("Halfway", 0.5, {"pid": os.getpid()})
    if gate := arguments.get("wait_for"):
        while not Path(gate).exists():
            time.sleep(0.02)
    match arguments.get("then"):
        case "die":
            os.kill(os.getpid(), signal.SIGKILL)
        case "hang":
            # PyDLL keeps the interpreter's lock, as some numerical code does.
            ctypes.PyDLL(None).sleep(600)
        case "run out of space":
            resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))
        case "conflict":
            raise Conflict("A and B clash.", ["A", "B"])
        case "crash":
            raise KeyError("private")

    def save():
        audit.record(job.user, "saved a result", str(job.pk))
        if mark := arguments.get("touch_later"):
            transaction.on_commit(lambda: (time.sleep(1.5), Path(mark).touch()))
        if arguments.get("then") == "refuse to save":
            raise Error("The network has moved on.")
        return Done({"z": 1, "a": float("inf")}, arguments.get("link", ""))

    return save


SAMPLE = register(Kind("sample", "Sample work", run, lambda user, job, action: user == job.user))
