"""Simulated records, and the steps that attach them."""

import csv
import io

import numpy as np

from analysis.records.services.record_sets import attach
from analysis.records.services.uploads import upload_records
from benchmarks.simulated_records import simulated_rows


def simulated(network, count, seed=0, missing=0.0):
    """Records drawn from a network, as dicts that leave out a share of the values."""
    headings, *rows = simulated_rows(network, count, np.random.default_rng(seed), missing)
    return [{name: text for name, text in zip(headings, row, strict=True) if text} for row in rows]


def rows_of(records):
    """The headings, and then a row for each dict."""
    headings = list({name: None for record in records for name in record})
    return [headings, *([record.get(name, "") for name in headings] for record in records)]


def as_csv(rows, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue().encode()


def uploaded(user, network, rows):
    network.refresh_from_db()
    return upload_records(user, network, as_csv(rows), "visits.csv", wait=True)


def attached(user, network, rows, name="Visits", targets=(), chosen_by=""):
    return attach(user, uploaded(user, network, rows), name, targets, chosen_by=chosen_by)
