"""Helpers for writing messages in English: lists, plurals, the names of rows, and "Did you mean…?"."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches


def listed(items: Iterable[str], last: str = "and", most: int = 8) -> str:
    """`a, b and c`, cut short after `most` items."""
    words = list(items)
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(names: Iterable[str], last: str = "and") -> str:
    return listed((f'"{name}"' for name in names), last)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def assignments(given: Mapping[str, str]) -> str:
    """`smoke = yes, age = old`."""
    return ", ".join(f"{name} = {outcome}" for name, outcome in given.items())


def row_name(node: str, given: Mapping[str, str]) -> str:
    """`"lung" given smoke = yes`."""
    return f'"{node}" given {assignments(given)}' if given else f'"{node}"'


def suggestion(wrong: str, names: Iterable[str]) -> str:
    """A sentence to append to a message about an unknown name, or nothing if no name is close."""
    folded = {name.casefold(): name for name in names}
    close = get_close_matches(str(wrong).casefold(), folded, n=1)
    return f' Did you mean "{folded[close[0]]}"?' if close else ""
