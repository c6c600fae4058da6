"""Arithmetic that a user typed, evaluated by simpleeval on whole arrays of floats.

A formula has Python's syntax, and names a parent plainly or in quotes: `2 * depth + "soil pH" ^ 2`. It has no loop,
no attribute and no value but floats, so its cost is its number of terms times the size of the arrays.
"""

import ast
import re
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import pairwise
from keyword import iskeyword
from typing import Any

import numpy as np
from numpy.typing import NDArray
from simpleeval import SimpleEval

from groundwork.errors import Error, TooLarge
from groundwork.wording import listed

LONGEST, MOST_TERMS = 2_000, 150


def _as_floats(test: Callable[..., Any]) -> Callable[..., Any]:
    """A test that gives 1 or 0, and no number where an argument is none."""
    return lambda *sides: np.where(reduce(np.logical_or, map(np.isnan, sides)), np.nan, test(*sides))


_COMPARISONS = {ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal}
OPERATORS: dict[type, Callable[..., Any]] = {
    **{ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide, ast.Pow: np.power},
    **{ast.USub: np.negative, ast.UAdd: np.positive, ast.Not: _as_floats(np.logical_not)},
    **{ast.And: _as_floats(np.logical_and), ast.Or: _as_floats(np.logical_or)},
    **{kind: _as_floats(test) for kind, test in {**_COMPARISONS, ast.Eq: np.equal, ast.NotEq: np.not_equal}.items()},
}
_OF_ONE = {"abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "log": np.log, "log10": np.log10, "floor": np.floor}
_OF_SEVERAL = {"min": lambda *terms: reduce(np.minimum, terms), "max": lambda *terms: reduce(np.maximum, terms)}
FUNCTIONS: dict[str, Callable[..., Any]] = {**_OF_ONE, **_OF_SEVERAL}
_ALLOWED = (ast.Name, ast.Constant, ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call, ast.Load)
_CARET_OR_QUOTED = re.compile(r"""\^|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')""")


def renamed(formula: str, rename: Callable[[str], str]) -> str:
    """The formula with each name replaced, in a standard spelling.

    >>> renamed('2*a + "b c"^2', str.upper)
    "2 * A + 'B C' ** 2"
    """

    class Renamer(ast.NodeTransformer):
        def visit_Call(self, call: ast.Call) -> ast.AST:
            return ast.Call(call.func, list(map(self.visit, call.args)), [])

        def visit_Name(self, name: ast.Name) -> ast.AST:
            return _reference(rename(name.id))

        def visit_Constant(self, constant: ast.Constant) -> ast.AST:
            return _reference(rename(constant.value)) if isinstance(constant.value, str) else constant

    return ast.unparse(Renamer().visit(parsed(formula)))


def names_in(formula: str) -> list[str]:
    """The names that the formula uses, in the order in which they first appear."""
    found: dict[str, str] = {}
    renamed(formula, lambda name: found.setdefault(name, name))
    return list(found)


def as_written(name: str) -> str:
    """How a formula refers to the node with this name."""
    return ast.unparse(_reference(name))


def terms_in(formula: str) -> int:
    return _terms(parsed(formula))


def is_continuous(formula: str) -> bool:
    """Whether it is without tests and `floor`, and so takes every value between any two that it takes."""
    return not any(
        isinstance(part, ast.Compare | ast.BoolOp | ast.IfExp | ast.Not)
        or (isinstance(part, ast.Call) and ast.unparse(part.func) == "floor")
        for part in ast.walk(parsed(formula))
    )


def evaluate(formula: str, values: Mapping[str, NDArray[np.float64]]) -> NDArray[np.float64]:
    """The formula's value, with the arrays broadcast together. What cannot be computed is NaN or infinite."""
    evaluator = SimpleEval(OPERATORS, FUNCTIONS, values)

    def value(term: ast.expr) -> Any:
        return evaluator.eval(formula, term)

    def compared(chain: ast.Compare) -> Any:
        pairs = zip(chain.ops, pairwise(map(value, [chain.left, *chain.comparators])), strict=True)
        return reduce(np.multiply, (OPERATORS[type(test)](*map(tidied, sides)) for test, sides in pairs))

    def chosen(choice: ast.IfExp) -> Any:
        test = value(choice.test)
        return np.where(np.isnan(test), np.nan, np.where(test, value(choice.body), value(choice.orelse)))

    # The library's own versions of these take one branch for all rows, and keep whole numbers of any size.
    evaluator.nodes |= {
        ast.Constant: lambda term: values[term.value] if isinstance(term.value, str) else np.float64(term.value),
        ast.BoolOp: lambda term: reduce(OPERATORS[type(term.op)], map(value, term.values)),
        ast.Compare: compared,
        ast.IfExp: chosen,
    }
    with np.errstate(all="ignore"):
        return np.asarray(value(parsed(formula)), float)


def tidied(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rounded to twelve digits, so that 0.1 + 0.2 does not pass a threshold of 0.3."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(11 - np.floor(np.log10(abs(numbers))), 0, 22)
        return np.asarray(np.where(np.isfinite(numbers), np.round(numbers * scale) / scale, numbers))


def _reference(name: str) -> ast.expr:
    is_plain = name.isascii() and name.isidentifier() and not iskeyword(name)
    return ast.Name(name) if is_plain else ast.Constant(name)


def _terms(tree: ast.AST) -> int:
    return sum(isinstance(part, ast.expr) for part in ast.walk(tree))


def parsed(formula: str) -> ast.expr:
    """The formula's syntax tree. It is refused if it is too long, or uses anything but arithmetic."""
    if len(formula) > LONGEST:
        raise TooLarge(f"The formula has {len(formula):,} characters, and the limit is {LONGEST:,}.")
    text = _CARET_OR_QUOTED.sub(lambda found: found[1] or "**", " ".join(formula.strip().splitlines()))
    try:
        tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Error('The formula cannot be read. Write it like 2 * depth + "soil pH" ^ 2.') from None
    if _terms(tree) > MOST_TERMS:
        raise TooLarge(f"The formula has {_terms(tree):,} terms, and the limit is {MOST_TERMS}.")
    for part in ast.walk(tree):
        _check(part)
    return tree


def _check(part: ast.AST) -> None:
    is_constant = isinstance(part, ast.Constant)
    if not isinstance(part, (*_ALLOWED, *OPERATORS)) or (is_constant and not _is_usable(part.value)):  # type: ignore[attr-defined]
        raise Error(
            "A formula may only use numbers, parents, + - * / ^, comparisons, and, or, not, "
            f'"a if test else b", and the functions {listed(FUNCTIONS, most=20)}.'
        )
    if isinstance(part, ast.Call):
        if (name := ast.unparse(part.func)) not in FUNCTIONS:
            raise Error(f'There is no function "{name:.40}". The functions are {listed(FUNCTIONS, most=20)}.')
        if (len(part.args) == 1) != (name in _OF_ONE) or not part.args:
            raise Error(f'"{name}" takes {"one number" if name in _OF_ONE else "two or more numbers"}.')


def _is_usable(constant: object) -> bool:
    return type(constant) is str or (type(constant) in (int, float) and abs(constant) < 1e300)  # type: ignore[arg-type]
