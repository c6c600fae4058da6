"""The section on what each target depends on: the entries and tables that matter, and the observations that tell."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from analysis.core.information import information
from analysis.core.table_tornado import widest_tables
from analysis.core.tornado import widest_rows
from analysis.core.variation import Variation
from elicitation.report.core.markup import Content, Section, aside, bar, note, number, paragraph, table, tag
from elicitation.report.core.subject import Report, Subject
from elicitation.sensitivity.pages.charts import DrawnBar, drawn_tables, telling_nodes, tornado_chart
from groundwork.errors import Error
from groundwork.wording import counted, listed
from networks.core.absence import outcome_of_interest
from networks.core.number_text import distinguishable_percents, percent_text
from networks.core.saved_cases import Case, findings_in_words

BARS = 10
TABLE_BARS = 5


def sensitivity(subject: Subject, report: Report) -> Section:
    network = subject.network
    if not subject.focus or (network.is_influence_diagram and not subject.targets):
        return Section("Sensitivity", [])
    content = [
        paragraph(
            "Each entry is moved alone, with the rest of its row scaled in proportion. It runs over the range that",
            "experts gave for it, or otherwise from half to twice its odds. Each row counts with its widest entry.",
            "The constraints are fitted again after each change." * bool(network.constraints),
        )
    ]
    if not subject.targets:
        named = listed(network[name].label for name in subject.focus)
        is_tested = any(run.case and run.case.target in subject.focus for run in subject.cases)
        why = "which saved cases ask about" if is_tested else "the node with the most arcs"
        content.append(note(f"No target has been chosen, so this is for {named}, {why}."))
    for name in subject.focus:
        report(f"Working out what matters to {network[name].label}")
        ran = (run.case for run in subject.cases if run.case and run.verdict.probability is not None)
        cases = [case for case in ran if case.target == name and case.evidence]
        content.append(tag("h3", network[name].label))
        try:
            prior = Case("", {}, name, (outcome_of_interest(network[name]),))
            variation = _variation(subject, prior)
            content.append(_tornado(variation, prior))
            content += _whole_tables(variation, prior)
            content += (_tornado(_variation(subject, case), case) for case in cases[:1])
            content += _observations(subject, name)
        except Error as error:
            content.append(note("The rest of this analysis is left out.", str(error)))
    return Section("Sensitivity", content)


def _variation(subject: Subject, case: Case) -> Variation:
    order = case.order or subject.order
    return Variation(subject.network, case.target, case.outcomes[0], case.evidence, order, subject.ranges)


def _tornado(variation: Variation, case: Case) -> Element:
    network, found = variation.network, widest_rows(variation, BARS)
    target, outcome = network[case.target], case.outcomes[0]
    chart, findings = tornado_chart(network, found), "; ".join(findings_in_words(case.evidence, network))
    given = f"in the saved case “{case.name}” ({findings})" if findings else "with no findings"
    event = (
        f"{target.label} = {target.label_of(outcome)} has a probability of {percent_text(found.probability)} {given}."
    )
    untried = ""
    if found.untried:
        untried = f"{counted(found.untried, 'entry was', 'entries were')} estimated to matter less, and not tried."
    if not chart.bars:
        return paragraph(event, "No entry that was tried moves it." if untried else "No entry moves it.", untried)
    headings: list[Content] = ["Entry", "Value and range", "", _key("low end", "high end"), "", "Origin"]
    rows = (_row(drawn, chart.centre) for drawn in chart.bars)
    caption = f"{event} The bars show where each entry’s range would take it. {untried}".rstrip()
    return table(caption, headings, rows, "tornado")


def _row(drawn: DrawnBar, centre: str) -> list[Content]:
    found, entry = drawn.bar, drawn.entry
    given = ", ".join(map(" = ".join, entry.given))
    span = f"{percent_text(found.low)} to {percent_text(found.high)}{', from experts' * found.is_stated}"
    least, most = distinguishable_percents(*sorted([found.at_low, found.at_high]))
    return [
        [f"{entry.node.label} = {entry.outcome}", aside(given and f"given {given}")],
        [percent_text(found.value), aside(span)],
        number(least),
        _swing(drawn.halves, centre),
        most,
        found.origin + ", then fitted" * found.is_fitted,
    ]


def _whole_tables(variation: Variation, case: Case) -> Iterator[Element]:
    target, outcome = variation.network[case.target], case.outcomes[0]
    centre, bars = drawn_tables(variation.network, widest_tables(variation, TABLE_BARS))
    if bars:
        yield table(
            f"How far the probability of {target.label} = {target.label_of(outcome)} goes, with no findings, if all "
            "the rows of one table move together, each by one entry within its range.",
            ["Table", "Rows", "", _key("lowest", "highest"), ""],
            (
                [
                    each.node.label,
                    f"{len(each.node.rows):,}",
                    number(each.ends[0]),
                    _swing(each.halves, centre),
                    each.ends[1],
                ]
                for each in bars
            ),
            "tornado",
        )


def _key(low: str, high: str) -> Element:
    return tag("td", tag("span", "■ ", style="low"), f"{low}  ", tag("span", "■ ", style="high"), high, style="key")


def _swing(halves: list[tuple[str, str, str]], centre: str) -> Element:
    sides = (tag("rect", x=x, width=width, y="20%", height="60%", style=side) for side, x, width in halves)
    return tag("svg", sides, tag("line", x1=centre, x2=centre, y2="100%"), style="swing", aria_hidden="true")


def _observations(subject: Subject, name: str) -> Iterator[Element]:
    found, label = information(subject.network, name, order=subject.order), subject.network[name].label
    if telling := telling_nodes(subject.network, found):
        yield table(
            f"The observations that would tell most about {label}, whose uncertainty is {found.entropy:.3g} bits.",
            ["Node", number("Mutual information, in bits"), number("Share of the uncertainty"), ""],
            (
                [node.label, number(f"{bits:.3g}"), number(percent_text(share)), bar(bits / telling[0][1])]
                for node, bits, share in telling
            ),
        )
