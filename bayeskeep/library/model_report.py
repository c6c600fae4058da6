"""Writing a network up as a model report."""

from collections.abc import Sequence

from analysis.core.records.checksums import remembered_share
from analysis.core.validation.totals import scored, totals
from bayeskeep.library.files import AnyPath, reaching
from bayeskeep.library.records import AnyRecords, read_records
from bayeskeep.library.values import AnyNetwork, Json, as_network
from elicitation.report.core.document import document
from elicitation.report.core.subject import RunCase, Subject
from groundwork.errors import Error
from networks.core.inference.diagrams import decision_order
from networks.core.labels import distinctly_labelled
from networks.core.saved_cases import run
from networks.core.targets import checked_targets


def write_report(
    network: AnyNetwork,
    path: AnyPath,
    targets: Sequence[str] = (),
    records: AnyRecords | None = None,
    matching: Json | None = None,
    encoding: str = "",
    order: Sequence[str] | None = None,
) -> None:
    """Write the model report: one HTML file that needs nothing else, and prints well.

    It is the server's report without the experts and the history, which a network value does not hold.

    Parameters
    ----------
    targets
        The nodes whose sensitivity is analysed, and which are predicted from the `records`.
    records, matching, encoding
        As in `score`. Only their totals go into the report, and none that are of fewer than ten records.
    order
        As in `query`.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> from pathlib import Path
    >>> bk.write_report(bk.example(), "clinic.html", ["illness"], [{"fever": "high", "illness": "flu"}] * 10)
    >>> "The set has 10 records." in Path("clinic.html").read_text("utf-8")
    True
    """
    value = distinctly_labelled(as_network(network))
    names, scores = checked_targets(value, targets), []
    if order:
        decision_order(value, order)
    if records is not None:
        if not names:
            raise Error("Name the targets that are to be predicted from the records.")
        matched = read_records(value, records, matching, encoding)
        observed = matched.on(value)
        scores.append(
            ("Records", totals(scored(value, observed, names), remembered_share(value, matched.digest, observed)))
        )
    cases = [RunCase(case.name, case, run(case, value)) for case in value.cases]
    html = document(Subject(value, names, cases, scores, stated_order=order))
    with reaching(path) as file:
        file.write_bytes(html)
