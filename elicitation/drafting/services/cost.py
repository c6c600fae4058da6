"""The cost of a change request: how many numbers an expert must give, with and without the special cases."""

from dataclasses import dataclass

from elicitation.core.follow_rules import RuleGap
from elicitation.core.plan import Plan


@dataclass(frozen=True)
class TableCost:
    node: str
    title: str
    in_general: int
    with_special_cases: int


@dataclass(frozen=True)
class RequestCost:
    tables: list[TableCost]
    in_general: int
    with_special_cases: int
    rule_gaps: list[RuleGap]


def cost_of(plan: Plan) -> RequestCost:
    nodes = plan.working_copy.network
    tables = [TableCost(cost.table, nodes[cost.table].label, cost.general, cost.special) for cost in plan.costs]
    return RequestCost(
        tables, sum(t.in_general for t in tables), sum(t.with_special_cases for t in tables), plan.rule_gaps
    )
