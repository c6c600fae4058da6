"""A node's rule in sentences, for its panel, for review and for the preview of its form."""

from collections.abc import Iterator, Sequence
from itertools import compress

from groundwork.wording import listed
from networks.core.network import Network
from networks.core.node import Node
from networks.core.rules.rule import EXTREMES, GATES, TableRule
from networks.core.rules.statement import Statement, statement_of
from networks.core.scales import amount, range_text

MOST_LISTED = 40


def rule_in_words(network: Network, node: Node) -> list[str]:
    """The sentences that state the node's rule in full, or none if it has no rule."""
    parents = [network[name] for name in node.parents]
    if not (said := statement_of(node, parents)):
        return []
    words = list(
        (_gate if said.combine in GATES else _extreme if said.combine in EXTREMES else _sum)(said, node, parents)
    )
    if said.spread:
        steps = "of the step between two outcomes" if said.combine in GATES + EXTREMES else ""
        unit = node.unit if said.combine == "formula" else steps
        words.append(f"The result is uncertain, with a standard deviation of {amount(said.spread, unit)}.")
    return words


def _gate(said: Statement, node: Node, parents: Sequence[Node]) -> Iterator[str]:
    how_many = {"any": "any of these holds", "all": "all of these hold"}.get(
        said.combine, f"at least {said.k} of these hold"
    )
    then, otherwise = (node.label_of(outcome or "") for outcome in (said.then, said.otherwise))
    counted = ((p, list(compress(p.outcome_labels, said.terms[p.name].values()))) for p in parents)
    conditions = (f"{p.label} is {listed(labels, 'or', MOST_LISTED) or 'never counted'}" for p, labels in counted)
    yield f'{node.label} is "{then}" if {how_many}, and otherwise "{otherwise}": {"; ".join(conditions)}.'


def _extreme(said: Statement, node: Node, parents: Sequence[Node]) -> Iterator[str]:
    worst = node.label_of(said.worst or "")
    yield f'{node.label} is the {said.combine} of what its parents call for, where "{worst}" is the worst.'
    for parent in parents:
        calls = (f'"{node.label_of(level)}" for {parent.label_of(o)}' for o, level in said.terms[parent.name].items())
        yield f"{parent.label} calls for {listed(calls, most=MOST_LISTED)}."


def _sum(said: Statement, node: Node, parents: Sequence[Node]) -> Iterator[str]:
    yield f"{node.label} follows from {said.formula or 'the sum of the scores of its parents'}."
    for parent in parents:
        if terms := said.terms.get(parent.name):
            scores = listed((f"{amount(n)} for {parent.label_of(o)}" for o, n in terms.items()), most=MOST_LISTED)
            weight = said.weights.get(parent.name, 1)
            yield f"{parent.label} scores {scores}{f', times {amount(weight)}' * (weight != 1)}."
    if said.thresholds and isinstance(node.generator, TableRule):
        bands = zip(node.outcome_labels, node.generator.bands, strict=True)
        outcomes = (f'"{label}" for {range_text(*band)}' for label, band in bands)
        yield f"It is {listed(outcomes, most=MOST_LISTED)}."
