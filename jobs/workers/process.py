"""Starts a process for each attempt, so that a job can be stopped in mid-computation and gives all its memory back."""

import multiprocessing
import os
import signal
import sys
from multiprocessing.process import BaseProcess
from threading import Thread

import django
from django.apps import apps
from django.utils.module_loading import import_string

# Forking a process that has threads is unsafe, so a server without any does the forking. Windows cannot fork at all.
if sys.platform == "win32":
    _context = multiprocessing.get_context("spawn")
else:
    _context = multiprocessing.get_context("forkserver")
    _context.set_forkserver_preload(["jobs.workers.preload", "jobs.workers.supervisor"])


def start(function: str, *arguments: object) -> BaseProcess:
    """Calls `function` in a new process. It is given by name, since it cannot be imported before Django is set up."""
    process = _context.Process(target=_main, args=(function, *arguments), daemon=True)
    process.start()
    return process


def warm_up() -> None:
    """Starts the forking server, so that the first job need not wait for its imports."""
    # That server is started with `python -c`, which would import a `networks.py` in the working directory before ours.
    os.environ["PYTHONSAFEPATH"] = "1"
    Thread(target=lambda: start("os.getpid").join(), daemon=True).start()


def _main(function: str, *arguments: object) -> None:
    # Ctrl-C reaches every process of the terminal. It is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()
    if not apps.ready:
        django.setup()
    import_string(function)(*arguments)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
