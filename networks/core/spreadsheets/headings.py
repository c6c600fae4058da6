"""Reads a spreadsheet heading such as `P(lung = yes | smoke)`, to learn which nodes are given.

Sums alone can mislead: 95% and 5% under that heading sum to one down the column, as if smoke were given lung. So a
heading decides the direction, and one that does not match its table is refused.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from groundwork.errors import Error
from groundwork.wording import quoted
from networks.core.node import Node
from networks.core.spreadsheets.cells import Place, in_cell
from networks.core.spreadsheets.layout import Layout
from networks.core.spreadsheets.names import WIDE_SIGNS
from networks.core.spreadsheets.sheet import Sheet

_NOTATION = re.compile(r"\b(?:pr?|prob|probability) ?[(\[]((?:[^()\[\]]|[(\[][^()\[\]]*[)\]])*)[)\]]", re.IGNORECASE)
_GIVEN = re.compile(r"\||\sgiven\s", re.IGNORECASE)
_AND = re.compile(r"[,;&∧∩]|\sand\s", re.IGNORECASE)
_LONGEST = 500


@dataclass(frozen=True)
class Heading:
    """A cell that says which probabilities the table holds. Nodes go by name."""

    place: Place
    variables: frozenset[str]
    given: frozenset[str]
    """Empty if it has no bar, and so leaves open what is given."""
    names_an_outcome: bool
    """Whether it is about one outcome of its variable, as `P(lung = yes | smoke)` is."""

    def allows(self, given: set[str]) -> bool:
        return self.given == given if self.given else self.variables.isdisjoint(given)


def read_headings(sheet: Sheet, layout: Layout) -> list[Heading]:
    """The titles, headings and row labels that are in probability notation, or that say "A given B"."""
    return [found for place in _candidates(sheet, layout) if (found := _heading(sheet, layout.nodes, place))]


def _candidates(sheet: Sheet, layout: Layout) -> Iterator[Place]:
    """The first cell with each text that could be one. Beside the numbers, "given" may be a word of a remark."""
    seen = set()
    for row in [sheet.heading, *sheet.above, *layout.rows]:
        for column, text in enumerate(sheet.cells[row]):
            if text not in seen and len(text) <= _LONGEST:
                seen.add(text)
                is_label = sheet.vocabulary.node(text) or sheet.vocabulary.owners(text)
                plain = text.translate(WIDE_SIGNS)
                if not is_label and (_NOTATION.search(plain) or (row <= sheet.heading and _GIVEN.search(plain))):
                    yield row, column


def _heading(sheet: Sheet, nodes: list[Node], place: Place) -> Heading | None:
    def refusal(fault: str) -> Error:
        return in_cell(place, f'"{sheet[place][:80]}" {fault}')

    notation = _NOTATION.search(text := sheet[place].translate(WIDE_SIGNS))
    left, *right = _GIVEN.split(notation[1] if notation else text, maxsplit=1)
    variables, _ = _named(sheet, nodes, left)
    given, strangers = _named(sheet, nodes, right[0]) if right else ({}, [])
    if not notation and not given:
        return None
    names = {node.name for node in nodes}
    if notation and strangers:
        raise refusal(f"is given {quoted(strangers)}, which is none of the table's nodes, {quoted(sorted(names))}.")
    if absent := [name for name in (*variables, *given) if name not in names]:
        raise refusal(f"speaks of {quoted(absent)}, so the table needs its outcomes, in a column or in the headings.")
    if fixed := [name for name, outcome in given.items() if outcome]:
        raise refusal(f"is given one outcome of {quoted(fixed)}. Name the node here, and its outcomes in the table.")
    if variables and given and (unnamed := sorted(names - variables.keys() - given.keys())):
        raise refusal(f"does not say whether {quoted(unnamed)} is given. Name it before the bar, or after it.")
    return Heading(place, frozenset(variables), frozenset(given), any(variables.values()))


def _named(sheet: Sheet, nodes: list[Node], text: str) -> tuple[dict[str, str], list[str]]:
    """The nodes that one side of the bar names, each with its outcome if it has one, and the unknown parts."""
    vocabulary, found, strangers = sheet.vocabulary, {}, []
    for part in map(str.strip, [text] if vocabulary.node(text.strip()) else _AND.split(text)):
        node, outcome = (node, "") if (node := vocabulary.node(part)) else vocabulary.statement(part)
        if node:
            found[node.name] = outcome
        elif mentioned := vocabulary.mentioned(nodes, part):
            found |= {node.name: part.partition("=")[2] for node in mentioned}
        else:
            strangers.append(part)
    return found, strangers
