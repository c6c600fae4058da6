"""Bounds on what a formula can give while its names run over ranges, by interval arithmetic.

The bounds hold every value that the formula takes, and may hold others: `x - x` is not known to be zero. They are a
few separate ranges, so that `10 if x > 1 else 0` is known to give nothing between 0 and 10. Everything is computed
on arrays, with an element for each set of inputs, and a range that is empty there is NaN.
"""

import ast
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from networks.core.rules.formula import FUNCTIONS, OPERATORS, parsed, tidied

MOST_RANGES = 4
"""An operand with more is taken as the one range that holds them all."""
HUGE = 1e300
"""Stands for infinity, whose product with zero would be no number."""
_MONOTONE_BY_SIGN = (np.divide, np.power, np.abs, np.sqrt, np.log, np.log10)
"""These rise or fall with an operand only while it keeps its sign. The others do throughout."""


class Range(NamedTuple):
    low: Any
    high: Any

    def only(self, where: Any) -> "Range":
        """The range where a condition holds, and empty elsewhere."""
        return Range(*(np.where(where, end, np.nan) for end in self))


_ZERO, _ONE = Range(0.0, 0.0), Range(1.0, 1.0)


def bounds(formula: str, inputs: Mapping[str, Range]) -> list[Range]:
    """Ranges that together hold every result of a formula, whose names must be plain.

    >>> [tuple(map(float, found)) for found in bounds("2 * x if x > 3 else -1", {"x": Range(1.0, 4.0)})]
    [(2.0, 8.0), (-1.0, -1.0)]
    """

    def of(term: ast.expr) -> list[Range]:
        match term:
            case ast.Name(name) | ast.Constant(str(name)):
                return [inputs[name]]
            case ast.Constant(int(number) | float(number)):
                return [Range(float(number), float(number))]
            case ast.IfExp(test, body, orelse):
                return _chosen(truth(test), of(body), of(orelse))
            case ast.UnaryOp(ast.Not(), operand):
                return _chosen(truth(operand), [_ZERO], [_ONE])
            case ast.BoolOp(op, values):
                joined = np.minimum if isinstance(op, ast.And) else np.maximum
                return _chosen(_end_by_end(joined, list(map(truth, values))), [_ONE], [_ZERO])
            case ast.Compare(left, ops, others):
                pairs = zip(ops, pairwise(_hull(of(side)) for side in (left, *others)), strict=True)
                return _chosen(_end_by_end(np.minimum, [_compared(op, *sides) for op, sides in pairs]), [_ONE], [_ZERO])
            case ast.UnaryOp(op, operand):
                return _applied(OPERATORS[type(op)], of(operand))
            case ast.BinOp(left, op, right):
                return _applied(OPERATORS[type(op)], of(left), of(right))
        assert isinstance(term, ast.Call)
        function, (first, *rest) = FUNCTIONS[ast.unparse(term.func)], map(of, term.args)
        return reduce(lambda a, b: _applied(function, a, b), rest, first) if rest else _applied(function, first)

    def truth(term: ast.expr) -> Range:
        return _hull([_compared(ast.NotEq(), found, _ZERO) for found in of(term)])

    with np.errstate(all="ignore"):
        return list(map(_tidied_if_one_number, of(parsed(formula))))


def _applied(function: Callable[..., Any], *operands: list[Range]) -> list[Range]:
    few = [ranges if len(ranges) <= MOST_RANGES else [_hull(ranges)] for ranges in operands]
    if function in _MONOTONE_BY_SIGN:
        few = [[part for found in ranges for part in _by_sign(found)] for ranges in few]
    return [_at_ends(function, *chosen) for chosen in product(*few)]


def _at_ends(function: Callable[..., Any], *operands: Range) -> Range:
    """The range of a function that rises or falls with each operand, and so is least and greatest at their ends."""
    values = [np.clip(function(*ends), -HUGE, HUGE) for ends in product(*operands)]
    return Range(reduce(np.fmin, values), reduce(np.fmax, values))


def _by_sign(found: Range) -> list[Range]:
    """The part below zero, if there is any, and the rest."""
    low, high = found
    negative = Range(low, np.where(high < 0, high, -0.0)).only(low < 0)
    rest = Range(np.where(low > 0, low, 0.0), high).only(high >= 0)
    return [negative, rest] if np.any(low < 0) else [rest]


def _compared(test: ast.cmpop, left: Range, right: Range) -> Range:
    """The range of a test: its low end is 1 if it must hold, and its high end is 1 if it may."""
    if isinstance(test, ast.NotEq):
        return _at_ends(lambda equal: 1 - equal, _compared(ast.Eq(), left, right))
    if isinstance(test, ast.Eq):
        return _end_by_end(np.minimum, [_compared(half, left, right) for half in (ast.LtE(), ast.GtE())])
    return _at_ends(OPERATORS[type(test)], _tidied_if_one_number(left), _tidied_if_one_number(right))


def _chosen(test: Range, then: list[Range], otherwise: list[Range]) -> list[Range]:
    return [found.only(test.high == 1) for found in then] + [found.only(test.low == 0) for found in otherwise]


def _end_by_end(function: Callable[..., Any], ranges: list[Range]) -> Range:
    return Range(*(reduce(function, ends) for ends in zip(*ranges, strict=True)))


def _hull(ranges: list[Range]) -> Range:
    lows, highs = zip(*ranges, strict=True)
    return Range(reduce(np.fmin, lows), reduce(np.fmax, highs))


def _tidied_if_one_number(found: Range) -> Range:
    """A single number is rounded as a formula's result is. A range is not, since it could then touch a threshold."""
    is_single = found.low == found.high
    return Range(*(np.where(is_single, tidied(end), end) for end in found)) if np.any(is_single) else found
