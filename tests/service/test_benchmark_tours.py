"""The benchmarks drive pages and REST as a client does, so a change to either could break them unnoticed."""

import pytest

from benchmarks import tours
from benchmarks.instance import serving
from benchmarks.samples import Sample, generated

pytestmark = pytest.mark.slow


def test_every_tour_reaches_its_end():
    sample = Sample(generated(12, 2, seed=0))
    with serving() as server:
        for tour in (tours.through_pages, tours.through_rest):
            tour(clock := tours.Clock(server), server, sample)
            assert list(clock.times)[-1] == "Returned file"
            assert "Prepare the review" in clock.jobs
    tours.through_python(clock := tours.Clock(), sample)
    assert list(clock.times)[-1] == "Revert"
