"""`python -m benchmarks.publish` copies the tables of the latest runs into docs/benchmarks.md."""

import re
from pathlib import Path

from benchmarks.harness import BUILD

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"


def refreshed(place: re.Match[str]) -> str:
    """A benchmark's place on the page runs from `<!-- name -->` to `<!-- end -->`."""
    tables = BUILD / f"{place[1]}.md"
    return f"<!-- {place[1]} -->\n{tables.read_text()}<!-- end -->" if tables.exists() else place[0]


if __name__ == "__main__":
    PAGE.write_text(re.sub(r"<!-- (\w+) -->\n.*?<!-- end -->", refreshed, PAGE.read_text(), flags=re.DOTALL))
