"""The commands `convert` and `integrate`, which work on files with no database and no server."""

from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

import bayeskeep as bk
from bayeskeep.commands.options import FILE, encoding_option
from bayeskeep.library.files import write_with_notices
from groundwork.errors import Error
from groundwork.wording import counted, quoted
from integration.core.methods import METHODS
from integration.core.reporting.studies import weighings
from networks.core.constraint import unstated_design
from networks.core.formats import format_named
from networks.core.formats.bayeskeep_json.network import parse_json
from networks.core.formats.text import text_of
from networks.core.network import DEFAULT_METHOD, Network
from networks.core.spreadsheets import Unit, read_cells, read_constraint

unfolded_option = click.option("--unfolded", is_flag=True, help="Keep added nodes in other tools' formats.")


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@unfolded_option
@encoding_option
def convert(source: Path, target: Path, unfolded: bool, encoding: str | None) -> None:
    """Write a network in the format that TARGET's name ends in."""
    network = _read(source, encoding)
    _write(network, target, unfolded)
    click.echo(f"Wrote {target}.")


@click.command()
@click.argument("network_file", metavar="NETWORK", type=FILE)
@click.argument("constraint_files", metavar="CONSTRAINTS...", type=FILE, nargs=-1, required=True)
@click.option("--output", "-o", type=FILE, required=True, help="Where to write the fitted network.")
@click.option("--method", type=click.Choice(list(METHODS)), default=DEFAULT_METHOD, show_default=True)
@click.option(
    "--given",
    multiple=True,
    metavar="[FILE:]NODE",
    help="A node that a spreadsheet is conditional on, or whose totals were fixed. Without FILE, in every spreadsheet.",
)
@click.option("--joint", is_flag=True, help="A spreadsheet with no --given has nothing given, and is one sample.")
@click.option("--unit", type=click.Choice([unit.value for unit in Unit]), help="What a spreadsheet's numbers are.")
@click.option("--exact", is_flag=True, help="Treat a spreadsheet's counts as exact, and not as a study.")
@click.option("--prior-n", type=float, help="How many cases the network counts as against a spreadsheet's study.")
@unfolded_option
@encoding_option
def integrate(
    network_file: Path,
    constraint_files: tuple[Path, ...],
    output: Path,
    method: str,
    given: tuple[str, ...],
    unfolded: bool,
    encoding: str | None,
    **sheets: Any,
) -> None:
    """Fit a network to constraints.

    Each file of CONSTRAINTS is JSON, with one constraint or a list of them, or a spreadsheet of one table.
    Counts in a spreadsheet, and JSON with "n", are a study, which is weighed against the network.
    Counts over several nodes need --given or --joint, unless a heading says what is given.
    For a case-control study and a survey together: --given cases.csv:disease --joint.
    """
    # A wrong name should be refused before the fit, and not after it.
    format_named(output.name)
    network = _read(network_file, encoding)
    constraints = []
    for path, nodes in _given_by_file(given, constraint_files).items():
        option = f"--given {path.name}:NODE" if len(constraint_files) > 1 else "--given NODE"
        constraints += _constraints(path, network, encoding, nodes, option, **sheets)
    with tqdm(desc="Fitting", unit=" iterations") as bar:

        def show(stage: str, iteration: int, residual: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.set_postfix_str(f"residual {residual:.1e}", refresh=False)
            bar.update(max(iteration - bar.n, 0))

        result = bk.integrate(network, constraints, method, show)
        show("Fitted", result.iterations, result.residual)
    _write(result.network, output, unfolded)
    studies = weighings(result, result.incident) if any(c.is_study for c in result.network.constraints) else []
    for note in [*result.notes, *(remark["sentence"] for study in studies for remark in study["remarks"])]:
        click.echo(note)
    if result.added_nodes:
        click.echo(f"Added {counted(len(result.added_nodes), 'node')}: {quoted(result.added_nodes)}.")
    click.echo(f"Wrote {output}: residual {result.residual:.1e}, I-divergence {result.i_divergence:.3g} bits.")


def _read(path: Path, encoding: str | None) -> Network:
    reading = bk.read_with_report(path, encoding)
    for note in reading.report:
        click.echo(f"{path.name}: {note}")
    return reading.network


def _write(network: Network, path: Path, unfolded: bool) -> None:
    for notice in write_with_notices(network, path, unfolded):
        click.echo(notice)


def _given_by_file(given: tuple[str, ...], paths: tuple[Path, ...]) -> dict[Path, list[str]]:
    """The nodes that `--given` names for each file. A value is for every file, unless it starts with one's name."""
    nodes: dict[Path, list[str]] = {path: [] for path in paths}
    for value in given:
        file, _, node = value.partition(":")
        named = [path for path in nodes if node and Path(file) in (path, Path(path.name))]
        for path in named or nodes:
            nodes[path].append(node if named else value)
    return nodes


def _constraints(
    path: Path,
    network: Network,
    encoding: str | None,
    given: list[str],
    given_option: str,
    joint: bool,
    unit: str | None,
    **counts: Any,
) -> list[Any]:
    try:
        if path.suffix.lower() == ".json":
            stated = parse_json(text_of(path.read_bytes(), encoding))
            return stated if isinstance(stated, list) else [stated]
        settled = {"given": given if given or joint else None, "unit": Unit(unit) if unit else None, **counts}
        reading = read_constraint(read_cells(path.read_bytes(), encoding), network, path.stem, **settled)
        if reading.designs:
            raise unstated_design(reading.constraint["variables"], given_option, "--joint")
    except Error as error:
        raise Error(f"{path}: {error}") from None
    for note in reading.notes:
        click.echo(f"{path.name}: {note}")
    return [reading.constraint]
