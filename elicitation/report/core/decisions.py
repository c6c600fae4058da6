"""The section on an influence diagram's decisions: the best policy, what could change it, and what is at risk."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from analysis.core.decisions.support import decision_support
from analysis.decisions.display import Shown, shown_rule, shown_support
from analysis.records.pages.charts import STROKES
from elicitation.report.core.markup import (
    Content,
    Section,
    aside,
    bar,
    figure,
    note,
    number,
    paragraph,
    sample,
    stroke,
    table,
    tag,
)
from elicitation.report.core.subject import Report, Subject
from groundwork.errors import Error
from networks.core.inference import Solution, solve
from networks.core.network import Network
from networks.core.number_text import percent_text, utility_text

MOST_RULES, MOST_CHOICES, MOST_GAINS, SWITCHES = 64, 6, 20, 6


def decisions(subject: Subject, report: Report) -> Section:
    content: list[Element] = []
    try:
        for part in _content(subject, report) if subject.network.is_influence_diagram else ():
            content.append(part)
    except Error as error:
        content.append(note("The analysis of the decisions is left out.", str(error)))
    return Section("Decisions", content)


def _content(subject: Subject, report: Report) -> Iterator[Element]:
    diagram, solution = subject.network, solve(subject.network, subject.order)
    order = ", then ".join(diagram[name].label for name in solution.policies)
    yield paragraph(
        f"The best policy has an expected utility of {utility_text(solution.expected_utility)}.",
        "An outcome’s worth is the expected sum of the utilities that its decision influences, and the margin is the",
        "best one’s lead over the next. Observations that cannot alter a choice are left out.",
    )
    if subject.is_order_assumed:
        yield note(f"The arcs leave the order of the decisions open. This report assumes {order}.")
    for name in solution.policies:
        yield _policy(diagram, solution, name)
    support = shown_support(decision_support(diagram, report, subject.order), list(solution.policies), diagram)
    yield from map(note, support["notes"])
    if solution.policies:
        yield from _information(support)
    if switches := [row for kind in ("probabilities", "utilities", "weights") for row in support[kind][:SWITCHES]]:
        yield tag("h3", "Where a choice would switch")
        caption = "The probabilities, utilities and weights that are nearest to changing a choice, each varied alone."
        if diagram.constraints:
            caption += " The values are those from before the fit, and the constraints are fitted again after a change."
        yield table(caption, ["Entry", number("Value"), number("Switches"), "Change", "Origin"], map(_switch, switches))
    if support["charts"]:
        yield tag("h3", "The distribution of utility")
        for chart in support["charts"]:
            yield from _profiles(chart)


def _policy(diagram: Network, solution: Solution, name: str) -> Element:
    node, rules = diagram[name], solution.rules(name)
    caption = f"The best policy for {node.label}."
    if len(rules) > MOST_RULES:
        caption += f" These are the {MOST_RULES} commonest of its {len(rules):,} situations."
        rules = sorted(rules, key=lambda rule: -rule.probability)[:MOST_RULES]
    worths = [f"Worth of {label}" for label in node.outcome_labels] * (node.width <= MOST_CHOICES)
    rows: list[list[Content]] = [
        [
            *rule["given"],
            tag("b", rule["choice"]),
            *(number(utility_text(worth)) for worth, _ in rule["utilities"][: len(worths)]),
            number("–" if rule["margin"] is None else utility_text(rule["margin"])),
            number(percent_text(rule["probability"])),
        ]
        for rule in (shown_rule(rule, name, diagram) for rule in rules)
    ]
    observed = [f"If {diagram[observation].label} is" for observation in solution.policies[name].observations]
    return table(caption, [*observed, "Choose", *map(number, [*worths, "Margin", "Arises"])], rows)


def _information(support: Shown) -> Iterator[Element]:
    yield tag("h3", "What is worth finding out")
    rows: list[list[Content]] = [
        [found["decision"].label, node.label, number(utility_text(gain)), bar(gain / support["greatest_gain"])]
        for found in support["information"]
        for node, gain in found["gains"][:MOST_GAINS]
    ]
    refused = [refusal for found in support["information"] for refusal in found["refused"]]
    if rows:
        caption = "The value of perfect information: the most that knowing a node would add to the expected utility."
        yield table(caption, ["Before deciding", "Knowing", number("Gain"), ""], rows)
    elif not refused:
        yield paragraph("Nothing that could be known in time would raise the expected utility.")
    for node, refusal in refused[:MOST_GAINS]:
        yield note(f"{node.label} is left out.", refusal)


def _switch(row: Shown) -> list[Content]:
    switch = row["switch"]
    text = utility_text if switch.outcome is None else percent_text
    return [
        [row["entry"], aside(row["given"] and f"given {row['given']}")],
        number(text(switch.value)),
        number(f"{'above' if switch.is_above else 'below'} {text(switch.switches_at)}"),
        [
            f"{row['decision']}: from {row['choice']} to {row['becomes']}",
            aside(row["situation"] and f"when {row['situation']}"),
        ],
        switch.origin,
    ]


def _profiles(chart: Shown) -> Iterator[Element]:
    """The best policy often equals a forced choice, so it is a wide band that shows from under that curve."""
    curves = list(zip(chart["curves"], [("#a9dcd8", ""), *STROKES, ("#111", "14 4")], strict=False))
    paths = (tag("path", d=c["path"], style="best" * (not c["label"]), **stroke(*line)) for c, line in curves)
    grid = tag("path", d="M0 0H100M0 50H100M0 100H100M2 0V100M50 0V100M98 0V100", style="grid")
    places = (2, 50, 98) if len(chart["ticks"]) > 1 else (50,)
    drawing = tag(
        "svg",
        tag("svg", grid, paths, viewBox="0 0 100 100", preserveAspectRatio="none", width=540, height=150),
        (tag("text", f"{100 - 50 * i}%", x=-22, y=4 + 75 * i) for i in range(3)),
        (
            tag("text", utility_text(tick), x=f"{5.4 * x:g}", y=168)
            for x, tick in zip(places, chart["ticks"], strict=True)
        ),
        style="chart",
        viewBox="-44 -10 620 186",
        width=620,
        role="img",
        aria_label="The distributions of utility, whose figures are in the table below.",
    )
    key = tag("p", (tag("span", sample(*line), c["label"] or "The best policy") for c, line in curves), style="key")
    caption = "The probability of getting at most each utility"
    caption += f", under the best policy and with {chart['decision'].label} forced." if chart["decision"] else "."
    yield figure(caption + " The values are put on a grid." * (not chart["is_exact"]), drawing, key)
    rows: list[list[Content]] = []
    for curve in chart["curves"]:
        figures = [curve["distribution"].mean, curve["distribution"].standard_deviation, *curve["quantiles"]]
        rows.append([curve["label"] or "The best policy", *(number(utility_text(each)) for each in figures)])
    names = ["Mean", "Standard deviation", "Worst", "5%", "Median", "95%", "Best"]
    yield table("The utility under each of those policies.", ["Policy", *map(number, names)], rows)
