"""`python -m benchmarks [NAMES]` runs the named benchmarks, or all, and fails if a target is missed."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import click

import benchmarks
from benchmarks import report
from benchmarks.harness import BUILD, NETWORKS, Row
from tests.support.networks import SHARED


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--networks", default=",".join(NETWORKS), help="Published networks, separated by commas.")
def main(names: tuple[str, ...], networks: str) -> None:
    if not SHARED.is_dir():
        click.echo(f"Skipped. The published networks are absent: set BAYESKEEP_SHARED (now {SHARED}).")
        return
    known = [module.name for module in iter_modules(benchmarks.__path__) if not module.name.startswith("_")]
    modules = [import_module(f"benchmarks.{name}") for name in names or known if name in known]
    modules = [module for module in modules if hasattr(module, "rows")]
    if len(modules) < len(names):
        raise click.UsageError("A benchmark is a module of benchmarks/ that has a function `rows`.")
    BUILD.mkdir(parents=True, exist_ok=True)
    found = []
    for module in modules:
        own = []
        for row in module.rows(networks.split(",")):
            click.echo(report.details(row) + "\n")
            own.append(row)
        (BUILD / f"{module.__name__.removeprefix('benchmarks.')}.md").write_text(report.markdown(own))
        found += own
    if rows := [row for row in found if isinstance(row, Row)]:
        click.echo(report.summary(rows))
        report.plot(rows, BUILD / "ratios.png")
    click.echo(f"\nThe tables, and the plot of any ratios, are in {BUILD}")
    sys.exit(not all(row.met for row in found))


if __name__ == "__main__":
    main()
