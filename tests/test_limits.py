"""The limits are as their page states them, and above real use. tests/service/test_past_the_limits.py exceeds them."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings

from accounts.services import invitations, passwords
from analysis.core.decisions.rivals import MOST_RIVALS
from analysis.core.decisions.switches import MOST_NUMBERS
from analysis.core.scenarios import MOST_NODES
from elicitation.panels.services import assignments, links, stop_early
from groundwork import limits, prepare_process
from groundwork.api import idempotency
from groundwork.api.pagination import Pagination
from integration.pages.forms import GRID_CELLS
from jobs.lifecycle import ATTEMPTS
from networks.core.formats.syntax.scanner import MOST_STATEMENTS
from networks.core.pieces import LONGEST_PIECE, MOST_CARRIED
from networks.core.spreadsheets.cells import WIDEST
from networks.core.targets import MOST_TARGETS
from networks.models import SUBJECT_LENGTH
from networks.services import job_files
from tests.support.networks import shared

PAGE = Path(__file__).parents[1] / "docs" / "limits.md"
UNITS = {"": 1, "MiB": limits.MIB, "minute": timedelta(minutes=1), "hour": timedelta(hours=1), "day": timedelta(1)}

SHARED_LIMITS = {
    "An upload": "UPLOAD_BYTES",
    "A file or workbook once it is unpacked": "UNPACKED_BYTES",
    "Levels of nesting": "NESTING",
    "Lists and objects in a JSON file": "TABLE_ENTRIES",
    "Cells in a spreadsheet that is read": "SHEET_CELLS",
    "Nodes": "NODES",
    "Outcomes of a node": "OUTCOMES",
    "Parents of a node": "PARENTS",
    "Entries in one table": "TABLE_ENTRIES",
    "Entries in all tables": "NETWORK_ENTRIES",
    "Characters in a name, or in the title of a request": "NAME_LENGTH",
    "Memory for exact inference in a process": "INFERENCE_BYTES",
    "Everything that a process caches": "CACHE_BYTES",
    "Constraints of a network": "CONSTRAINTS",
    "Cells in the joint table of a constraint's nodes": "CONSTRAINT_CELLS",
    "Operations in a request": "OPERATIONS",
    "Gestures in one call": "GESTURES",
    "Questions in a request": "QUESTIONS",
    "Assignments in a request": "ASSIGNMENTS",
    "Answers in one call or sheet": "ANSWERS_AT_ONCE",
    "Typed rows of a table saved at once": "ANSWERS_AT_ONCE",
    "Characters in a reason or comment": "COMMENT_LENGTH",
    "A file of records, gzipped or not": "UNPACKED_BYTES",
    "Records in a file": "RECORDS",
    "Cells in a file of records": "RECORD_CELLS",
    "Sets of records in a network": "RECORD_SETS",
}
OTHER_LIMITS = {
    "Characters in one [carried piece](files.md#carried-pieces)": LONGEST_PIECE,
    "Characters in all carried pieces": MOST_CARRIED,
    "Choices other than the best, over all situations, for switch points": MOST_RIVALS,
    "Weights of sums, or utilities that feed expressions, for switch points": MOST_NUMBERS,
    "Nodes that scenarios show at once": MOST_NODES,
    "Targets of a network": MOST_TARGETS,
    "Heavy computations that a web process runs at once": prepare_process.HEAVY_RUNNING,
    "Heavy computations that may wait their turn": prepare_process.HEAVY_WAITING,
    "Time that one may wait": prepare_process.HEAVY_WAIT_SECONDS,
    "Statements or XML elements in a file": MOST_STATEMENTS,
    "Columns in a spreadsheet that is read": WIDEST,
    "Characters in the noun that experts count": SUBJECT_LENGTH,
    "Cells in the page's grid": GRID_CELLS,
    "The smallest weight of an expert": assignments.LIGHTEST,
    "The largest weight of an expert": assignments.HEAVIEST,
    "The widest bound at which to stop early": stop_early.WIDEST_TOLERANCE,
    "The largest tolerance of an expert": assignments.WIDEST_TOLERANCE,
    "Unfinished jobs for each user": settings.JOBS_PER_USER,
    "Jobs that a server or worker runs at once": settings.JOBS_AT_ONCE,
    "Time for a job": settings.JOB_SECONDS,
    "Attempts at a job whose process dies": ATTEMPTS,
    "Requests in a minute": settings.REQUESTS_PER_MINUTE,
    "Results on a page in REST": Pagination.max_limit,
    "Fields in a form": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS,
    "Wrong passwords for a username from one address": settings.AXES_FAILURE_LIMIT,
    "The pause after those": settings.AXES_COOLOFF_TIME,
    "An expert's link": links.LIFETIME,
    "An invitation": invitations.VALID,
    "A link to reset a password": passwords.VALID,
    "An `Idempotency-Key`": idempotency.KEPT,
    "A file that a job has exported": job_files.LIFETIME,
}

PUBLISHED = """alarm andes asia barley cancer child diabetes earthquake hailfinder hepar2 insurance link mildew munin
munin1 pathfinder pigs sachs survey water win95pts"""


def test_the_page_states_every_limit_as_the_code_has_it():
    assert set(SHARED_LIMITS.values()) == {name for name in vars(limits) if name.isupper()} - {"MIB"}
    rows = re.findall(r"^\| (.+?) \| ([\d,.]+) ?(\w+?)??s? \|", PAGE.read_text(), re.MULTILINE)
    stated = {what: float(figure.replace(",", "")) * UNITS[unit] for what, figure, unit in rows}
    assert stated == {what: getattr(limits, name) for what, name in SHARED_LIMITS.items()} | OTHER_LIMITS


@pytest.mark.parametrize("name", PUBLISHED.split())
def test_a_published_network_can_be_uploaded_and_queried(api, owner, name):
    client = api(owner)
    with shared(f"networks/{name}.bif.gz").open("rb") as file:
        made = client.post("/api/v1/networks/", {"file": file}, format="multipart")
    assert made.status_code == 201, made.content
    found = client.post(made["Location"] + "query/", {}).json()["probabilities"]
    assert [sum(node.values()) for node in found.values()] == pytest.approx([1] * made.json()["node_count"])
