"""Finding where a spreadsheet's table begins, and which outcomes its cells name."""

import re
from collections import Counter
from collections.abc import Sequence

from groundwork.errors import Error
from groundwork.wording import quoted
from networks.core.node import Node
from networks.core.spreadsheets.cells import Cells, Place, in_cell
from networks.core.spreadsheets.names import WIDE_SIGNS, Aliases, Vocabulary, is_total
from networks.core.spreadsheets.typed_numbers import is_number

TOTAL = -1
"""In place of an outcome's index, for a cell that adds up all the outcomes."""

_LOOKED_AT = 30
_CORNER = re.compile(r"\\|/|\||×| x | by | vs\.? | given ", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[-. ]+[^\W\d]{3}|[^\W\d]{3}[- ]\d\d")
"""What a spreadsheet makes of an outcome such as `1-5`."""
_NOTHING = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null"}


def is_empty(text: str) -> bool:
    return text.lower() in _NOTHING


class Sheet:
    """Cells, parted into the titles `above`, the `heading` row and the `body`, all by their row numbers."""

    def __init__(self, cells: Cells, nodes: Sequence[Node], aliases: Aliases | None = None) -> None:
        self.cells, self.vocabulary = cells, Vocabulary(nodes, aliases)
        self._filled = [row for row, texts in enumerate(cells) if any(texts)]
        if not self._filled:
            raise Error("The spreadsheet is empty.")
        start = self._find_headings()
        self.named = self._named_columns(start)
        """The columns that are headed by a node and hold its outcomes."""
        while self.named and not any(self[self._filled[start + 1], column] for column in self.named):
            start += 1  # their headings are merged over several heading rows
        self.heading = self._filled[start]
        self.above = self._filled[:start][::-1]
        """The rows above the headings that are not empty, the nearest first."""
        self.body = self._filled[start + 1 :]
        self.width = max(len(cells[row]) for row in self._filled[: start + _LOOKED_AT])

    def __getitem__(self, place: Place) -> str:
        row = self.cells[place[0]]
        return row[place[1]] if place[1] < len(row) else ""

    def sample(self, column: int) -> list[Place]:
        """The first cells under a heading that say something other than "total"."""
        places = ((row, column) for row in self.body[:_LOOKED_AT])
        return [place for place in places if not is_empty(self[place]) and not is_total(self[place])]

    def index(self, node: Node, place: Place) -> int:
        """The outcome that a cell names, or `TOTAL`."""
        found = self.vocabulary.outcome(node, self[place])
        if found is None and (stated := self.vocabulary.statement(self[place]))[0] in (node, None):
            found = self.vocabulary.outcome(node, stated[1])
        if found is None and not is_total(self[place]):
            fault = f'has no outcome "{self[place][:80]}"' if self[place] else "needs an outcome here"
            advice = " Format the cell as text, and type it again." if _DATE.fullmatch(self[place]) else ""
            raise in_cell(place, f'"{node.name}" {fault}. Its outcomes are {quoted(node.outcomes)}.{advice}')
        return TOTAL if found is None else found

    def owners(self, text: str) -> list[Node]:
        """The nodes of which a text could be an outcome."""
        node, outcome = self.vocabulary.statement(text)
        return [node] if node else self.vocabulary.owners(outcome)

    def likeliest_owners(self, places: list[Place]) -> list[Node]:
        """The nodes that have most of these cells among their outcomes."""
        votes = Counter(node for text in {self[place] for place in places} for node in self.owners(text))
        most = max(votes.values(), default=0)
        return [node for node in self.vocabulary.nodes if votes[node] == most > 0]

    def _find_headings(self) -> int:
        starts = range(min(len(self._filled) - 1, _LOOKED_AT))
        for start in starts:
            if self._named_columns(start) and not self._named_columns(start + 1):
                return start
        rows = [[text for text in self.cells[self._filled[start]] if text] for start in starts]
        for start, texts in enumerate(rows):
            if any(map(self.owners, texts[1:])) and all(self.owners(text) or is_total(text) for text in texts[1:]):
                return start
            below = self.cells[self._filled[start + 1]]
            if texts[1:] and self.vocabulary.node(texts[0]) and any(map(is_number, below)):
                return start  # a node whose outcomes are all misspelt, which is better said than guessed around
        for start, texts in enumerate(rows):
            if (
                len(self.cells[self._filled[start]]) > 1
                and not any(map(is_number, texts))
                and (texts[1:] or any(map(is_number, self.cells[self._filled[start + 1]])))
            ):
                return start
        first = self._filled[0]
        raise in_cell(
            (first, next(column for column, text in enumerate(self.cells[first]) if text)),
            "There is no table here. It needs a row of headings that names nodes or outcomes, and numbers below it.",
        )

    def _named_columns(self, start: int) -> dict[int, Node]:
        headings = self.cells[self._filled[start]]
        below = self._filled[start + 1 : start + _LOOKED_AT]
        # A row of one text is a title, unless an outcome comes directly under it.
        is_alone = sum(map(bool, headings)) == 1
        found = {}
        for column, heading in enumerate(headings):
            # A corner names the rows' node first, as in `smoke \ lung`, but last in `P(lung | smoke)`.
            plain = heading[:500].translate(WIDE_SIGNS)
            parts = _CORNER.split(re.sub(r"(?i)^pr? ?[(\[](.*?)[)\]](?:\W*%\W*)?$", r"\1", plain), 2)
            parts = parts[:: -1 if "|" in plain or " given " in plain.lower() else 1]
            for node in filter(None, (self.vocabulary.node(part.strip()) for part in [heading, *parts])):
                texts = [self[row, column] for row in below]
                others = [text for text in texts if self.vocabulary.outcome(node, text) is None]
                if len(texts) - len(others) > sum(map(is_number, others)) and not (is_alone and texts[0] in others):
                    found[column] = node
                    break
        return found
