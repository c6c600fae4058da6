"""Every feature through pages, REST and Python. Each round has a server that has just started."""

from collections.abc import Callable, Iterator, Sequence
from statistics import median

from benchmarks import tours
from benchmarks.harness import Table, published
from benchmarks.instance import Instance, serving
from benchmarks.samples import Sample, generated
from benchmarks.tours import Clock

ROUNDS = 3
MOST_RATIO, MOST_MS = 5, 300
"""For a page on munin that is not a job: against hepar2, and by itself."""


def rows(networks: Sequence[str]) -> Iterator[Table]:
    """Always on the same networks, whichever the other benchmarks use."""
    samples = {name: Sample(published(name)) for name in ("asia", "hepar2", "mildew", "munin")}
    samples |= {f"generated {n}": Sample(generated(n, parents, seed=n)) for n, parents in ((200, 4), (1500, 2))}
    pages = [_round(tours.through_pages, samples) for _ in range(ROUNDS)]
    yield _times("Pages", pages)
    yield _against_targets([clocks["munin"] for clocks in pages], [clocks["hepar2"] for clocks in pages])
    yield _times("REST", [_round(tours.through_rest, samples) for _ in range(ROUNDS)])
    yield _times("Python", [{name: _in_python(sample) for name, sample in samples.items()} for _ in range(ROUNDS)])


def _round(tour: Callable[[Clock, Instance, Sample], None], samples: dict[str, Sample]) -> dict[str, Clock]:
    with serving() as server:
        clocks = {name: Clock(server) for name in samples}
        for name, sample in samples.items():
            tour(clocks[name], server, sample)
    return clocks


def _in_python(sample: Sample) -> Clock:
    tours.through_python(clock := Clock(), sample)
    return clock


def _medians(clocks: list[Clock], step: str) -> list[float]:
    """Of the first views, and of the later ones if the step has any."""
    later = [time for clock in clocks for time in clock.times[step][1:]]
    return [median(clock.times[step][0] for clock in clocks), *([median(later)] if later else [])]


def _cell(clocks: list[Clock], step: str) -> str:
    first, *later = (f"{time:,.{time < 1:d}f}" for time in _medians(clocks, step))
    return " / ".join([first + "†" * (step in clocks[0].jobs), *later])


def _times(interface: str, rounds: list[dict[str, Clock]]) -> Table:
    columns = [[clocks[name] for clocks in rounds] for name in rounds[0]]
    lines = [[step, *(_cell(clocks, step) for clocks in columns)] for step in columns[0][0].times]
    return Table([f"{interface} (ms)", *rounds[0]], lines)


def _against_targets(munin: list[Clock], hepar2: list[Clock]) -> Table:
    lines, is_met = [], True
    for step in munin[0].times:
        cells, misses = ["", ""], []
        for i, (large, small) in enumerate(zip(_medians(munin, step), _medians(hepar2, step), strict=True)):
            view = ("first", "later")[i]
            if view == "first" and step in munin[0].jobs:
                cells[i] = "a job"
                continue
            cells[i] = f"{large / small:.1f}x"
            misses += [f"{view} over {MOST_RATIO}x"] * (large > MOST_RATIO * small)
            misses += [f"{view} over {MOST_MS} ms"] * (large > MOST_MS)
        lines.append([step, *cells, f"MISSED: {', '.join(misses)}" if misses else "met"])
        is_met &= not misses
    return Table(["Page, munin over hepar2", "First view", "Later views", "Result"], lines, is_met)
