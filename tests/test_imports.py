"""Tests share code only through helper modules, and use only the product's public names.

Ruff forbids private attributes here. Neither it nor import-linter can forbid modules by a part of their names.
"""

import ast
from pathlib import Path

TESTS = Path(__file__).parent


def imported(path):
    for statement in ast.walk(ast.parse(path.read_text())):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            yield from (f"{getattr(statement, 'module', '')}.{alias.name}" for alias in statement.names)


def test_nothing_is_imported_from_a_test_or_a_conftest_or_by_a_private_name():
    assert not [
        f"{path.relative_to(TESTS)} imports {name}"
        for path in TESTS.rglob("*.py")
        for name in imported(path)
        if any(part.startswith(("test_", "conftest", "_")) for part in name.split("."))
    ]
