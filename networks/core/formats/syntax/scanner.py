"""A scanner that moves through a file's text by regular expressions, and knows which line it is on.

The patterns that scan files are possessive (`*+`) wherever they repeat, so they take linear time on any input.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from groundwork import limits
from groundwork.errors import Error, TooLarge

MOST_STATEMENTS = 50 * limits.NODES
"""The most elements or statements in a file: ample for the largest network that is allowed."""

C_COMMENT = r"//[^\n]*+|/\*.*?\*/"

_NEXT = re.compile(r"\s*+(\S{0,40})")


def at_line(line: int, cause: Error | str) -> Error:
    return (type(cause) if isinstance(cause, Error) else Error)(f"Line {line}: {cause}")


@contextmanager
def on_line(line: int) -> Iterator[None]:
    """Give the line to any refusal that has none."""
    try:
        yield
    except Error as error:
        raise (error if str(error).startswith("Line ") else at_line(line, error)) from None


class Scanner:
    def __init__(self, text: str, code: str, comment: str) -> None:
        """Comments are blanked out. `code` matches any other piece, so that a string can hold comment signs."""
        pieces = re.compile(f"(?:{code})++|((?:{comment})(?:\\s*+(?:{comment}))*+)|.++", re.DOTALL)
        self.text = pieces.sub(lambda found: " " + "\n" * found[1].count("\n") if found[1] else found[0], text)
        self.at = 0
        self._counted = 0
        self._line = 1
        self._statements = 0

    @property
    def line(self) -> int:
        """The line of whatever comes next."""
        return self.line_at(self._next().start(1))

    def line_at(self, place: int) -> int:
        self._line += self.text.count("\n", self._counted, place) - self.text.count("\n", place, self._counted)
        self._counted = place
        return self._line

    @property
    def at_end(self) -> bool:
        return not self._next()[1]

    def count_statement(self) -> None:
        self._statements += 1
        if self._statements > MOST_STATEMENTS:
            raise at_line(self.line, TooLarge(f"The file has more statements than the limit of {MOST_STATEMENTS:,}."))

    def sees(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.match(self.text, self.at))

    def take(self, *patterns: re.Pattern[str]) -> re.Match[str] | None:
        """Move past the first of the patterns that matches here."""
        for pattern in patterns:
            if found := pattern.match(self.text, self.at):
                self.at = found.end()
                return found
        return None

    def expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        return self.take(pattern) or self.fail(what)

    def fail(self, expected: str) -> NoReturn:
        if self.at_end:
            raise at_line(self.line, f"The file ends where {expected} should come. Is it cut off?")
        raise at_line(self.line, f"Expected {expected}, and found {self._next()[1]!r}.")

    def _next(self) -> re.Match[str]:
        found = _NEXT.match(self.text, self.at)
        assert found
        return found


def words(text: str, most: int) -> list[str]:
    """The items of a list, whatever its commas and brackets. Of a list that is too long, `most` + 1 items."""
    return text.replace(",", " ").replace("(", " ").replace(")", " ").split(None, most)


def numbers(items: list[str]) -> list[float]:
    try:
        if "_" not in "".join(items):  # which Python would take as a separator of thousands
            return list(map(float, items))
    except ValueError:
        pass
    raise Error(f"{next(item for item in items if not is_number(item))[:40]!r} is not a number.")


def is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return "_" not in text
