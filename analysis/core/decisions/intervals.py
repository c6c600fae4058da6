"""Interval arithmetic for a formula: bounds on its value, given bounds on the values of its names.

Each operation of a formula is monotone in each operand, on either side of zero. So its extremes are among its values
at the operands' ends and at zero, and `evaluate` itself can compute those. The bounds may be wider than the true
range, but they close in on it as the operands' bounds do. They are NaN where the formula may give no number.
"""

import ast
from collections.abc import Mapping
from functools import lru_cache, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from networks.core.node import Array
from networks.core.rules.formula import evaluate, renamed


class Interval(NamedTuple):
    low: Array
    high: Array


def bounds_of(formula: str, values: Mapping[str, Interval]) -> Interval:
    """Bounds on the formula's value, with the arrays broadcast together. Its names are plain ones."""

    def bounds(term: ast.expr) -> Interval:
        match term:
            case ast.Name(name):
                return values[name]
            case ast.UnaryOp(op, operand):
                return _extremes(ast.UnaryOp(op, _A), bounds(operand))
            case ast.BinOp(left, op, right):
                return _arithmetic(op, bounds(left), bounds(right))
            case ast.BoolOp(op, terms):
                return _pairwise(ast.BoolOp(op, [_A, _B]), list(map(bounds, terms)))
            case ast.Compare(first, ops, others):
                pairs = zip(ops, pairwise(map(bounds, [first, *others])), strict=True)
                return _pairwise(ast.BoolOp(ast.And(), [_A, _B]), [_compared(op, *sides) for op, sides in pairs])
            case ast.IfExp(test, body, orelse):
                return _extremes(ast.IfExp(_A, _B, _C), bounds(test), bounds(body), bounds(orelse))
            case ast.Call(function, [operand]):
                return _extremes(ast.Call(function, [_A], []), bounds(operand))
            case ast.Call(function, terms):
                return _pairwise(ast.Call(function, [_A, _B], []), list(map(bounds, terms)))
        return exactly(np.array(ast.literal_eval(term), float))

    return bounds(_parsed(formula))


def exactly(values: Array) -> Interval:
    return Interval(values, values)


def product(a: Interval, b: Interval) -> Interval:
    return _arithmetic(ast.Mult(), a, b)


def total(terms: list[Interval]) -> Interval:
    return Interval(*(sum(ends, np.zeros(())) for ends in ([t.low for t in terms], [t.high for t in terms])))


_A, _B, _C = map(ast.Name, "abc")


@lru_cache(64)
def _parsed(formula: str) -> ast.expr:
    return ast.parse(renamed(formula, str), mode="eval").body


def _extremes(operation: ast.expr, *operands: Interval, turn: Array | float = 0) -> Interval:
    """Bounds on one operation on a, b and c, from their ends and from their values nearest to `turn`."""
    shape, count = np.broadcast_shapes(*(end.shape for operand in operands for end in operand)), len(operands)
    values = {}
    for axis, (name, (low, high)) in enumerate(zip("abc", operands, strict=False)):
        points = np.stack([np.broadcast_to(point, shape) for point in (low, np.clip(turn, low, high), high)])
        values[name] = np.expand_dims(points, tuple(other for other in range(count) if other != axis))
    found = evaluate(ast.unparse(operation), values)
    return Interval(found.min(axis=tuple(range(count))), found.max(axis=tuple(range(count))))


def _pairwise(operation: ast.expr, operands: list[Interval]) -> Interval:
    return reduce(lambda a, b: _extremes(operation, a, b), operands)


def _compared(op: ast.cmpop, a: Interval, b: Interval) -> Interval:
    """The greater of the low ends lies in both intervals, if any number does."""
    return _extremes(ast.Compare(_A, [op], [_B]), a, b, turn=np.maximum(a.low, b.low))


def _arithmetic(op: ast.operator, a: Interval, b: Interval) -> Interval:
    """A quotient or a power is unbounded around a pole, and a negative number has only whole powers."""
    found, is_unknown = _extremes(ast.BinOp(_A, op, _B), a, b), np.array(False)
    if isinstance(op, ast.Div):
        is_unknown = _passes_zero(b)
    elif isinstance(op, ast.Pow):
        is_unknown = (_passes_zero(a) & (b.low < 0)) | ((a.low < 0) & (b.low < b.high))
    return Interval(*(np.where(is_unknown, np.nan, end) for end in found))


def _passes_zero(interval: Interval) -> np.ndarray:
    return (interval.low <= 0) & (interval.high >= 0) & (interval.low < interval.high)
