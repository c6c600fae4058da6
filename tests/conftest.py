"""Gives every test process a home directory of its own, and loads the shared fixtures."""

import os
import sys
from tempfile import TemporaryDirectory

import django
import pytest

HOME = TemporaryDirectory(prefix="bayeskeep-tests-")
os.environ |= {"BAYESKEEP_HOME": HOME.name, "DJANGO_SETTINGS_MODULE": "tests.settings"}
for name in ("REDIS_URL", "EMAIL_URL", "BAYESKEEP_URL"):
    os.environ.pop(name, None)
# The tests start many processes. None should compile the project again, or have BLAS compete for the cores.
os.environ |= {"PYTHONDONTWRITEBYTECODE": "", "OPENBLAS_NUM_THREADS": "1"}
sys.dont_write_bytecode = False
django.setup()

FIXTURES = ("people", "jobs", "programs", "servers", "chromium", "stored_networks", "smtp")
pytest_plugins = [f"tests.support.{name}" for name in FIXTURES]


def pytest_configure(config):
    config.addinivalue_line("markers", "service: starts servers of its own, whichever database the suite runs on")
    config.addinivalue_line("markers", "slow: a long sweep, fault drill or browser walk, which `make test` leaves out")
    config.addinivalue_line("markers", "database: uses the suite's database (set for each test that does)")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.database)
        # Starting a server or a database for one test takes seconds.
        if {"new_server", "postgres"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def pytest_unconfigure():
    HOME.cleanup()


def _forbid_skip(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("BAYESKEEP_NO_SKIPS") == "1":
        report.outcome = "failed"
        report.longrepr = f"BAYESKEEP_NO_SKIPS allows no skip. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))
