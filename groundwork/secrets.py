"""Makes and hashes the secrets in links and API tokens, which are shown once, stored as a digest and never logged.

    secret = new_secret()
    Assignment.objects.create(digest=digest(secret))        # a CharField(max_length=64, unique=True)
    Assignment.objects.filter(digest=digest(secret_from_url))

A secret has 256 random bits, so a quick hash keeps it as safe as a slow one would.
"""

import hashlib
import logging
import re

from django.utils.crypto import get_random_string

# The prefix lets the log, and scanners of source code, recognise a secret.
PREFIX = "bk_"
SECRET = re.compile(PREFIX + r"[A-Za-z0-9]{8,}")


def new_secret() -> str:
    return PREFIX + get_random_string(43)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class RedactingFormatter(logging.Formatter):
    """A log formatter that blanks out every secret."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRET.sub("[secret]", super().format(record))
