"""The form that gives a table by a rule. It has the fields of every kind of rule, and shows those of the chosen one."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from django import forms
from django.http import QueryDict

from elicitation.core.follow_rules import last_statement
from elicitation.core.operations.rules import KEYS
from elicitation.core.plan import Plan
from elicitation.core.working_copy import WorkingCopy
from elicitation.drafting.pages.form_bases import NodeForm, keyed, outcome_choice
from elicitation.drafting.pages.number_fields import meaning_as_typed
from groundwork.errors import Error
from groundwork.shapes import Json
from networks.core.network import Network
from networks.core.node import Node
from networks.core.rules.formula import FUNCTIONS, as_written, names_in, renamed
from networks.core.rules.rule import EXTREMES, GATES
from networks.core.rules.statement import usual_levels
from networks.core.rules.wording import rule_in_words

KINDS = {
    "any": "Any: one condition is enough",
    "all": "All: every condition must hold",
    "at_least": "At least so many conditions must hold",
    "worst": "The worst of the parents decides",
    "best": "The best of the parents decides",
    "score": "A weighted score",
    "formula": "A formula",
}
MOST_LEVELS, ROWS_SHOWN = 20, 12
"""Worst and best need a list of the node's outcomes for each outcome of each parent, so they are for short scales."""


class SetRule(NodeForm):
    op, heading = "set_rule", "Give a table by a rule"
    explanation = "No expert is asked for its rows. The rule stays with the node, and follows later changes."
    layout = "drafting/rule_fields.html"

    @classmethod
    def starting_from(cls, working_copy: WorkingCopy, given: Json) -> Json:
        """The node's rule, or what is left of one that an earlier operation has outgrown."""
        node = working_copy.with_table(given["node"])
        return said.as_operation(node) if (said := last_statement(working_copy, node)) else given

    @property
    def parents(self) -> list[Node]:
        return [self.network[name] for name in self.node.parents]

    @property
    def kinds(self) -> list[str]:
        """The kinds of rule that such a node can have."""
        node = self.node
        unfit = (GATES + EXTREMES) * (node.width < 2) + EXTREMES * (node.width > MOST_LEVELS)
        return [kind for kind in KINDS if kind not in unfit] if node.parents else ["formula"]

    def ask(self) -> dict[str, forms.Field]:
        node, number = self.node, partial(forms.FloatField, required=False)
        names = ", ".join(as_written(parent.name) for parent in self.parents) or "none"
        fields = {
            "rule": forms.ChoiceField(label="Kind of rule", choices=[(kind, KINDS[kind]) for kind in self.kinds]),
            "formula": forms.CharField(
                required=False,
                help_text=f"The parents: {names}. Use + - * / ^ < ==, a if test else b, {', '.join(FUNCTIONS)}.",
            ),
            "k": forms.IntegerField(label="How many must hold", required=False, min_value=1),
            "then": _own_outcome(node, f"Then {node.label} is"),
            "otherwise": _own_outcome(node, "Otherwise it is"),
            "worst": _own_outcome(node, f"The worst outcome of {node.label}"),
            "spread": number(min_value=0),
        }
        for key, label in zip(node.outcome_keys, node.outcome_labels, strict=True):
            fields[keyed("from", key)] = number(label=f"“{label}” from")
        for parent in self.parents:
            fields[keyed("weight", parent.key)] = number(label="Weight")
            fields[keyed("when", parent.key)] = outcome_choice(
                parent,
                f"{parent.label} is",
                forms.TypedMultipleChoiceField,
                "",
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
            for outcome, label in zip(parent.outcomes, parent.outcome_labels, strict=True):
                fields[_name("score", parent, outcome)] = number(label=label)
                if "worst" in self.kinds:
                    fields[_name("level", parent, outcome)] = _own_outcome(node, label)
        return fields

    def groups(self) -> list[dict[str, Any]]:
        """For the template: each parent with its fields."""
        return [
            {
                "parent": parent,
                "when": self[keyed("when", parent.key)],
                "weight": self[keyed("weight", parent.key)],
                "scores": [self[_name("score", parent, outcome)] for outcome in parent.outcomes],
                "levels": [self[name] for o in parent.outcomes if (name := _name("level", parent, o)) in self.fields],
            }
            for parent in self.parents
        ]

    def thresholds(self) -> list[forms.BoundField]:
        return [self[keyed("from", key)] for key in self.node.outcome_keys]

    def filled_in(self) -> Json:
        node, given = self.node, self.given
        is_numeric = all(parent.is_numeric for parent in self.parents)
        usual = {"rule": "formula" if is_numeric else self.kinds[0]}
        if node.outcomes and "rule" not in given:
            usual |= {"worst": node.outcomes[0]}
            usual |= dict(zip(("then", "otherwise"), node.outcomes, strict=True)) if node.width == 2 else {}
        initial = usual | given
        initial |= {key: node.key_of(initial[key]) for key in ("then", "otherwise", "worst") if initial.get(key)}
        initial |= {keyed("from", node.key_of(o)): low for o, low in given.get("thresholds", {}).items()}
        for parent in self.parents:
            own = {key: given.get(key, {}).get(parent.name, {}) for key in ("when", "levels", "scores")}
            levels = usual_levels(node, parent) | own["levels"]
            initial[keyed("weight", parent.key)] = given.get("weights", {}).get(parent.name, 1)
            initial[keyed("when", parent.key)] = list(map(parent.key_of, own["when"]))
            initial |= {_name("level", parent, outcome): node.key_of(level) for outcome, level in levels.items()}
            initial |= {_name("score", parent, outcome): score for outcome, score in own["scores"].items()}
        return {name: meaning_as_typed(value) if type(value) is float else value for name, value in initial.items()}

    def carry_over(self, data: QueryDict, shown: Network) -> None:
        """The formula follows renames. An unticked box says nothing of an outcome that the form did not show."""
        old = shown.by_key.get(self.node.key, self.node)
        if [set(shown[name].outcome_keys) for name in old.parents] != [set(p.outcome_keys) for p in self.parents]:
            self.faults.append(f'The parents of "{self.node.name}", or their outcomes, have changed. Check the rule.')
        elif (names := dict(zip(old.parents, self.node.parents, strict=True))) and old.parents != self.node.parents:
            with suppress(Error):  # The plan words what is wrong with it.
                data["formula"] = renamed(data.get("formula", ""), lambda name: names.get(name, name))

    def stated(self) -> Json:
        node, typed, kind = self.node, self.cleaned_data, self.cleaned_data["rule"]

        def by_outcome(prefix: str, parents: list[Node]) -> Json:
            return {p.name: _given({o: typed.get(_name(prefix, p, o)) for o in p.outcomes}) for p in parents}

        is_formula = kind == "formula"
        used = names_in(typed["formula"]) if is_formula and typed["formula"] else []
        scored = [p for p in self.parents if not is_formula or (p.name in used and not p.is_numeric)]
        lows = {outcome: typed[keyed("from", node.key_of(outcome))] for outcome in node.outcomes}
        stated = typed | {
            "when": {parent.name: typed[keyed("when", parent.key)] for parent in self.parents},
            "levels": by_outcome("level", self.parents),
            "scores": by_outcome("score", scored),
            "weights": _given({parent.name: typed[keyed("weight", parent.key)] for parent in self.parents}),
            "thresholds": {} if is_formula and node.is_numeric else _given(lows),
        }
        if kind in GATES and not any(stated["when"].values()):
            raise Error("Tick the outcomes that count.")
        return _given({key: stated[key] for key in ("rule", *sorted(KEYS[kind]), "spread")})

    def preview(self, plan: Plan) -> Json:
        """The rule in words, and rows from all over its table."""
        network = plan.working_copy.network
        node = network.by_key.get(self.node.key)
        if not (node and (words := rule_in_words(network, node))):
            return {}
        shown = np.unique(np.linspace(0, len(node.rows) - 1, ROWS_SHOWN).round().astype(int)).tolist()
        rows = [(network.given_labels(node.name, row), node.rows[row].tolist()) for row in shown]
        unused = [label for label, p in zip(node.outcome_labels, node.rows.max(axis=0), strict=False) if not p]
        return {"rule": {"node": node, "words": words, "rows": rows, "unused": unused}}


def _name(prefix: str, parent: Node, outcome: str) -> str:
    """The name of the field for one outcome of one parent."""
    return f"{keyed(prefix, parent.key)}/{keyed('', parent.key_of(outcome))}"


def _own_outcome(node: Node, label: str) -> forms.Field:
    return outcome_choice(node, label, blank="Choose…", required=False)


def _given(values: Json) -> Json:
    return {key: value for key, value in values.items() if value not in (None, "", {})}
