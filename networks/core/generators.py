"""The registry of generators, such as noisy-MAX: a few parameters from which a node's whole table follows.

A generator is a frozen dataclass that refers to parents and outcomes by position, so no rename affects it. It has

- `tag`, its key in a node's JSON and its `kind` in the database;
- `shape` and `table()`, the table that it gives;
- `with_parents_in(order)` and `with_parent_outcomes(axis, indices)`, which follow the table when that is rearranged.

Its `repr` is part of the table's digest, so never rename its class or its fields.
"""

from networks.core.noisy_max import NoisyMax
from networks.core.rules.rule import TableRule

Generator = NoisyMax | TableRule
GENERATORS = {kind.tag: kind for kind in (NoisyMax, TableRule)}
