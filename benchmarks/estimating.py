"""How many answers it takes when the rows that are not asked are estimated, against the paper's special cases.

A simulated expert answers from published tables, of which the plan sees nothing but the answers, until `plan.next`
stops at the tolerance. Every number is one answer, and so is every statement that is shown or made, on both sides.
A table's true error is the mean total variation distance of its rows from the published ones: over the rows that can
occur for a new table, and weighted by their probability given the outcome for a restored one.

Every third network of the literature's index was set aside while the estimator was tuned, and is reported apart.
"""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import geometric_mean

import numpy as np

import bayeskeep as bk
from benchmarks.harness import NETWORKS, Table, published
from benchmarks.questions import (
    EXACT,
    SEEDS,
    TEN,
    Answers,
    Expert,
    answers_for_bound,
    experts,
    restoring,
    with_shortcuts,
)
from elicitation.core.plan import Plan, plan
from elicitation.core.questions.estimating.grid import distance
from elicitation.core.questions.estimating.panel import pool_completed
from elicitation.core.questions.stopping import reach
from elicitation.core.tables import blank
from networks.core.inference import probability
from networks.core.network import Network
from networks.core.node import Array, Node
from networks.core.rules.find_rule import find_rule
from tests.support.networks import SHARED

TOLERANCE = 0.05
WITHIN = 0.9
"""The share of tables whose true error must be within the tolerance."""
DIFFERENCES = {"Slightly": (0.2, 0.1), "Widely": (0.7, 0.2)}
"""How two simulated experts differ: the standard deviations of each one's biases and slips, in log probability."""
PANELS = [
    ("every row", "3 answers"),
    ("every row", "8 answers"),
    ("every row", "to 0.05"),
    ("to 0.05", "3 answers"),
    ("to 0.05", "to 0.05"),
]


@dataclass
class Session:
    """What one or more interviews cost, in answers, and how they ended."""

    papers: int
    ours: int
    proved: int
    """With a stop only once the proved bound is within the tolerance."""
    errors: list[float] = field(default_factory=list)
    """The true error of each table."""
    bounds: list[float] = field(default_factory=list)
    """The proved bound where each interview stopped."""


def literature() -> Iterator[tuple[Network, bool]]:
    """The networks whose numbers came from experts or their knowledge, and whether each was set aside."""
    with (SHARED / "literature" / "INDEX.tsv").open(encoding="utf-8") as index:
        for number, line in enumerate(csv.DictReader(index, delimiter="\t")):
            if line["probabilities from"] in ("expert", "knowledge", "mixed"):
                yield bk.read(SHARED / "literature" / f"{line['name']}.json.gz"), number % 3 == 2


def large_tables(network: Network) -> list[Node]:
    """The distinct tables of 16 to 260 rows, in the order of the file."""
    distinct = {(node.table.shape, node.table.tobytes()): node for node in reversed(list(network))}
    return [node for node in network if node in distinct.values() and 16 <= len(node.rows) <= 260]


def interview(expert: Expert, made: Plan, tolerance: float = TOLERANCE) -> Answers:
    answers: Answers = {}
    while questions := made.next(answers, tolerance=tolerance):
        answers[questions[0].id] = expert.answer(questions[0])
    return answers


def _count(answers: Answers) -> int:
    return sum(map(len, answers.values()))


def _reassessing(truth: Network, node: Node) -> Plan:
    return plan(truth.with_nodes([blank(node, node.table.shape)]), [{"op": "reassess", "node": node.name}])


def new_table(truth: Network, node: Node, tolerance: float = TOLERANCE) -> list[Session]:
    """By estimation alone, and then with any rule or shortcut that holds. A declined offer is an answer too."""
    expert = Expert(truth, node.name, node.outcomes[0])
    made = _reassessing(truth, node)
    answers = interview(expert, made, tolerance)
    found, possible = made.apply(answers, fill="estimate")[node.name], reach(truth, [node.name])[node.name] > 0
    error = float(distance(found.rows, node.rows)[possible].mean())
    proved = _count(answers_for_bound(expert, made, True, tolerance))
    bound = made.bounds(answers, fill="estimate").worst

    def session(ours: int, is_exact: bool = False) -> Session:
        return (
            Session(made.numbers, ours, ours, [0], [0])
            if is_exact
            else Session(made.numbers, ours, proved, [error], [bound])
        )

    alone = session(_count(answers))
    if rule := find_rule(truth, node.name):
        return [alone, session(rule.answers, True)]
    if (shorter := with_shortcuts(expert, made)).confirmations:
        return [alone, session(len(made.offers) + shorter.numbers, True)]
    return [alone, session(len(made.offers) + alone.ours)]


def restore(expert: Expert) -> Session:
    made = restoring(expert)
    statements = len(made.confirmations)
    answers = interview(expert, made)
    found, evidence = made.apply(answers, fill="estimate"), {expert.node: expert.outcome}
    session = Session(
        statements + made.numbers,
        statements + _count(answers),
        statements + _count(answers_for_bound(expert, made, True, TOLERANCE)),
        bounds=[made.bounds(answers, fill="estimate").worst],
    )
    for name, weights in (
        expert.reach_given_outcome(made.worksheets).items() if probability(expert.truth, evidence) else ()
    ):
        session.errors.append(
            float(weights @ distance(expert.in_own_order(found, name), expert.truth[name].table).ravel())
        )
    return session


def _together(sessions: Sequence[Session]) -> Session:
    counts = np.sum([(s.papers, s.ours, s.proved) for s in sessions], axis=0).tolist()
    return Session(*counts, [e for s in sessions for e in s.errors], [b for s in sessions for b in s.bounds])


def _line(
    work: str, sessions: Sequence[Session], target: float | None = None, tolerance: float = TOLERANCE
) -> tuple[list[str], bool]:
    fewer, proved = (geometric_mean(s.papers / getattr(s, way) for s in sessions) for way in ("ours", "proved"))
    errors, bounds = np.array(_together(sessions).errors), _together(sessions).bounds
    beyond = errors[errors > tolerance]
    within = 1 - len(beyond) / len(errors)
    met = not target or (fewer >= target and within >= WITHIN)
    rest = f"{len(beyond)}: median {np.median(beyond):.3f}, worst {beyond.max():.3f}" if len(beyond) else "0"
    result = f"{target}x, {'met' if met else 'MISSED'}" if target else ""
    return [
        work,
        str(len(errors)),
        f"{fewer:.2f}x",
        result,
        f"{within:.1%}",
        rest,
        f"{proved:.2f}x",
        f"{np.median(bounds):.2f}",
    ], met


def _savings(lines: Sequence[tuple[list[str], bool]]) -> Table:
    heads = [
        "Work",
        "Tables",
        "Fewer answers",
        "Target",
        "Truly within",
        "The rest",
        "By the proved bound",
        "Bound at our stop",
    ]
    return Table(heads, [line for line, _ in lines], all(met for _, met in lines))


def new_tables() -> Table:
    """The targets are for the first three tables of each network, so that no one author outweighs the others."""
    tables = [
        (network, node, aside, n < 3) for network, aside in literature() for n, node in enumerate(large_tables(network))
    ]
    found = [(new_table(network, node), aside, first) for network, node, aside, first in tables]
    lines = []
    for way, (work, target) in enumerate([("New tables, by estimation alone", 2.6), ("With a rule or shortcut", 4)]):
        lines.append(_line(work, [sessions[way] for sessions, _, first in found if first], target))
        lines.append(_line("… set aside", [sessions[way] for sessions, aside, first in found if first and aside]))
        lines.append(_line("… not only the first three", [sessions[way] for sessions, _, _ in found]))
    for tolerance in 0.1, 0.02:
        sessions = [new_table(network, node, tolerance)[0] for network, node, _, first in tables if first]
        lines.append(_line(f"Estimation alone, at {tolerance}", sessions, tolerance=tolerance))
    return _savings(lines)


def restored_outcomes(names: list[str], target: float | None) -> Table:
    found = {
        name: [_together([restore(expert) for expert in experts(published(name), seed)]) for seed in SEEDS]
        for name in names
    }
    everything = [session for sessions in found.values() for session in sessions]
    lines = [_line("Restoring an outcome, by estimation alone", everything, target)]
    return _savings([*lines, *(_line(f"… {name}", sessions) for name, sessions in found.items())])


def restored_in_literature() -> Table:
    """Each network's six drawn outcomes together, and the drawn parents of its large tables one by one."""
    drawn, large = [], []
    for network, aside in literature():
        if sessions := [restore(expert) for expert in experts(network, 0)]:
            drawn.append((_together(sessions), aside))
        for node in large_tables(network)[:3]:
            rng, parents = np.random.default_rng(0), [p for p in map(network.__getitem__, node.parents) if p.width > 2]
            if parents:
                parent = parents[rng.integers(len(parents))]
                large.append(
                    (restore(Expert(network, parent.name, parent.outcomes[rng.integers(parent.width)])), aside)
                )
    lines = []
    for work, found in ("Any outcome of the literature", drawn), ("An outcome of a large table's parent", large):
        lines.append(_line(work, [session for session, _ in found]))
        lines.append(_line("… set aside", [session for session, aside in found if aside]))
    return _savings(lines)


def biased(truth: Network, node: Node, rng: np.random.Generator, bias: float, slip: float) -> Expert:
    """A simulated expert with a bias for each outcome, another under each outcome of each parent, and random slips."""
    *sizes, width = node.table.shape
    logs = rng.normal(0, bias, width) + rng.normal(0, slip, node.table.shape)
    for size, outcomes in zip(sizes, np.indices(sizes), strict=True):
        logs += rng.normal(0, bias / np.sqrt(len(sizes)), (size, width))[outcomes]
    table = node.table * np.exp(logs)
    believed = replace(node, table=table / table.sum(axis=-1, keepdims=True))
    return Expert(truth.with_nodes([believed]), node.name, node.outcomes[0])


def pooled_tables(truth: Network, node: Node, pair: Sequence[Expert]) -> Array:
    """The pool's distance from the truth, its true error and its stated error.

    They are given for each of `PANELS`, without and with the discount on estimates.
    """
    made, possible, found = _reassessing(truth, node), reach(truth, [node.name])[node.name] > 0, []
    given = []
    for expert in pair:
        asked, every = interview(expert, made), {question.id: expert.answer(question) for question in made.questions}
        few = {f"{count} answers": dict(list(asked.items())[:count]) for count in (3, 8)}
        given.append({"every row": every, "to 0.05": asked, **few})
    believed = np.mean([expert.truth[node.name].rows for expert in pair], axis=0)
    for panel in PANELS:
        answers = {str(n): given[n][how] for n, how in enumerate(panel)}
        discounted = {name: made.estimate(own).finished(1) for name, own in answers.items()}
        in_full = {name: own._replace(row_errors={node.name: 0}) for name, own in discounted.items()}
        for estimates in in_full, discounted:
            pooled = pool_completed(made.questionnaire, answers, estimates, dict.fromkeys(answers, 1))
            rows = made.apply({**bk.pool(made, answers), **pooled.answers}, fill="estimate")[node.name].rows
            misses = (distance(rows, wanted)[possible].mean() for wanted in (node.rows, believed))
            found.append([*misses, pooled.errors.get(node.name, 0)])
    return np.reshape(found, (len(PANELS), 2, 3))


def panels() -> Table:
    """Each figure is given with estimates at their expert's full weight, and then as they are pooled."""
    tables = [(network, node) for network, _ in literature() for node in large_tables(network)[:3]]
    lines = []
    for words, sizes in DIFFERENCES.items():
        rng = np.random.default_rng(0)
        found = [pooled_tables(*table, [biased(*table, rng, *sizes) for _ in range(2)]) for table in tables]
        for panel, (true, actual, stated) in zip(PANELS, np.transpose(found, (1, 3, 2, 0)), strict=True):
            lines.append(
                [
                    words,
                    ", ".join(panel),
                    "{:.3f} → {:.3f}".format(*true.mean(axis=1)),
                    "{:.3f} → {:.3f}".format(*stated.mean(axis=1)),
                    "{:.3f} → {:.3f}".format(*actual.mean(axis=1)),
                    "{:.0%} → {:.0%}".format(*(actual <= stated + EXACT).mean(axis=1)),
                ]
            )
    return Table(["They differ", "They give", "From the truth", "Stated error", "True error", "Within"], lines, True)


def rows(networks: list[str]) -> Iterator[Table]:
    """The target is for the ten networks together, so another choice of networks is only measured."""
    yield new_tables()
    if networks in (NETWORKS, TEN):
        yield restored_outcomes(TEN, 5)
    elif names := [name for name in networks if name in TEN]:
        yield restored_outcomes(names, None)
    yield restored_in_literature()
    yield panels()
