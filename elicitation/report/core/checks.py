"""The sections on how the network was checked: by saved cases, and against records, of which only totals are known."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from analysis.core.validation.disclosure import why_withheld
from analysis.core.validation.totals import Scores, TargetScores
from analysis.core.validation.worsening import score_text
from analysis.records.pages.charts import SIDE, confusion, series
from elicitation.report.core.markup import (
    Content,
    Section,
    aside,
    figure,
    note,
    number,
    paragraph,
    sample,
    stroke,
    table,
    tag,
)
from elicitation.report.core.subject import RunCase, Subject
from groundwork.wording import counted, listed
from networks.core.network import Network
from networks.core.number_text import cases_text, percent_text, utility_text
from networks.core.saved_cases import described

MOST_CASES = 200


def saved_cases(subject: Subject) -> Section:
    if not subject.cases:
        return Section("Saved cases", [])
    shown = sorted(subject.cases, key=lambda run: run.verdict.passed)[:MOST_CASES]
    caption = "What the network is expected to say, and what it says. Any that fail come first."
    caption += f" Only {MOST_CASES} of {len(subject.cases):,} are shown." * (len(subject.cases) > MOST_CASES)
    headings: list[Content] = ["Case", "Findings", "Expected", number("Found"), "Result"]
    return Section("Saved cases", [table(caption, headings, (_case(run, subject.network) for run in shown))])


def _case(run: RunCase, network: Network) -> list[Content]:
    verdict = run.verdict
    findings, expected = described(run.case, network) if run.case and verdict.probability is not None else ([""], "")
    found = "–" if verdict.probability is None else percent_text(verdict.probability)
    return [
        run.name,
        "; ".join(findings) if findings else "None",
        expected,
        number(found if verdict.margin is None else f"margin {utility_text(verdict.margin)}"),
        "Passes" if verdict.passed else [tag("b", "Fails", style="bad"), aside(verdict.reason)],
    ]


def validation(subject: Subject) -> Section:
    content = [
        paragraph(
            "Each target is predicted from the other values of each record. A lower log loss (in nats) or Brier score",
            "is better. The baseline is the log loss of always predicting the outcomes’ shares among the records.",
        )
        if subject.scores
        else paragraph("No records were at hand to validate the network against.")
    ]
    for name, scores in subject.scores:
        content.append(tag("h3", name))
        content += [note("There are no scores to show.", scores)] if isinstance(scores, str) else _of_set(scores)
    return Section("Validation", content)


def _of_set(scores: Scores) -> Iterator[Element]:
    if reason := why_withheld(scores):
        yield note(reason)
        return
    yield paragraph(
        f"The set has {counted(scores.records, 'record')}.",
        f"Whole records have a mean log loss of {score_text(scores.log_loss)}." * (scores.log_loss is not None),
        f"This version lacks some of their nodes, which are left out: {listed(scores.absent)}." * bool(scores.absent),
    )
    if scores.is_learned:
        yield note("The network has learned from some or all of these records, so the scores flatter it.")
    if scores.design_note:
        yield note(scores.design_note)
    if scores.impossible:
        yield note(
            f"{counted(scores.impossible, 'record is', 'records are')} impossible in this version. Where the target",
            "alone is to blame, its log loss is infinite. The others are left out of the means.",
        )
    rows: list[list[Content]] = [
        [
            found.label,
            number(cases_text(found.cases)),
            *(number(score_text(score)) for score in (found.log_loss, found.baseline_log_loss, found.brier, found.auc)),
            number("–" if found.accuracy is None else percent_text(found.accuracy)),
        ]
        for found in scores.targets
    ]
    if rows:
        names = ["Cases", "Log loss", "Baseline", "Brier score", "AUC", "Accuracy"]
        yield table("How well the targets are predicted.", ["Target", *map(number, names)], rows)
    for found in (found for found in scores.targets if found.cases):
        yield _curves(found)
        yield _confusion(found)


def _curves(found: TargetScores) -> Element:
    lines = series(found)
    roc = [tag("polyline", points=line.roc, **stroke(line.colour, line.dashes)) for line in lines]
    calibration = [tag("polyline", points=line.calibration, **stroke(line.colour, line.dashes)) for line in lines]
    calibration += [
        tag("circle", cx=x, cy=y, r=r, fill=line.colour, fill_opacity=0.7) for line in lines for x, y, r in line.dots
    ]
    key = (
        tag("span", sample(line.colour, line.dashes), f"{line.curves.label}, AUC {score_text(line.curves.auc)}")
        for line in lines
    )
    return figure(
        f"ROC curves and calibration for {found.label}. Good probabilities lie on the diagonal of the second chart, "
        "where a larger dot has more cases.",
        _square("False positive rate", "True positive rate", roc),
        _square("Predicted probability", "Observed share", calibration),
        tag("p", key, style="key"),
    )


def _square(across: str, up: str, marks: Sequence[Element]) -> Element:
    """A chart whose axes both run from 0 to 1."""
    return tag(
        "svg",
        tag("path", d="".join(f"M{at} 0v{SIDE}M0 {at}h{SIDE}" for at in range(0, SIDE + 1, SIDE // 4)), style="grid"),
        tag("path", d=f"M0 {SIDE}L{SIDE} 0", stroke="#999", stroke_dasharray="3 4"),
        (tag("text", f"{at:g}", x=at * SIDE, y=SIDE + 15) for at in (0, 0.5, 1)),
        (tag("text", f"{at:g}", x=-13, y=(1 - at) * SIDE + 4) for at in (0.5, 1)),
        tag("text", across, x=SIDE / 2, y=SIDE + 32),
        tag("text", up, transform=f"translate(-31 {SIDE / 2}) rotate(-90)"),
        marks,
        style="chart",
        viewBox=f"-46 -10 {SIDE + 66} {SIDE + 48}",
        width=SIDE + 50,
        role="img",
        aria_label=f"{up} against {across.lower()}",
    )


def _confusion(found: TargetScores) -> Element:
    matrix = confusion(found)
    caption = f"Cases of {found.label}, by the outcome that they state (rows) and the one that was likeliest (columns)."
    caption += f" {matrix.left_out} rarer outcomes are not shown." * bool(matrix.left_out)
    rows: list[list[Content]] = [
        [label, *(number(cases_text(n), style="hit" * is_hit) for n, is_hit in counts), number(cases_text(total))]
        for label, counts, total in matrix.rows
    ]
    return table(caption, ["Stated", *map(number, [*matrix.labels, "All"])], rows, "numbers")
