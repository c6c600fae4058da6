"""An export records the version that it came from.

The record ends the network's description, which is the one place that every tool keeps when it saves a file.
"""

import re
from urllib.parse import quote, unquote

_RECORD = re.compile(r"\[BayesKeep record: ([^\s\[\]]*+)\]")


def with_record(description: str, record: str) -> str:
    return f"{description} [BayesKeep record: {quote(record, safe='/:@=')}]".lstrip() if record else description


def split_record(description: str) -> tuple[str, str]:
    """The description without its record, and the record."""
    records = _RECORD.findall(description)
    return _RECORD.sub("", description).strip(), unquote(records[-1]) if records else ""
