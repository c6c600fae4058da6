"""What every REST endpoint shares. `groundwork.api.endpoint` shows how to write one, with the names that are here.

`Endpoint` is not among them, since REST framework imports this package before it has defined that class's base.
"""

from groundwork.api.inputs import (
    Comment,
    Email,
    Exact,
    Filled,
    Flag,
    Input,
    Integer,
    Moment,
    Title,
    Trimmed,
    Upload,
    as_is,
    optional,
)
from groundwork.api.pagination import Page
from groundwork.api.replies import Created, Download, From, Reply, Sent, Time

__all__ = [
    "Comment",
    "Created",
    "Download",
    "Email",
    "Exact",
    "Filled",
    "Flag",
    "From",
    "Input",
    "Integer",
    "Moment",
    "Page",
    "Reply",
    "Sent",
    "Time",
    "Title",
    "Trimmed",
    "Upload",
    "as_is",
    "optional",
]
