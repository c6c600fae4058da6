"""The product's settings, with quick password hashing and the kinds of job that the tests define."""

from bayeskeep import home
from bayeskeep.settings import *  # noqa: F403
from bayeskeep.settings import DATABASES, INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.jobs.samples"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# In a file, since threads that share a database in memory do not wait for each other's locks.
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(home.directory() / "test.sqlite3")}
