"""Every public function and type of the Python API has an example in its docstring, and every example runs."""

import doctest

import pytest

import bayeskeep as bk
from elicitation.core.plan import Plan
from elicitation.core.questions.offers import Offer
from integration.core.result import Result
from networks.core.inference import Solution

METHODS = [Plan.apply, Plan.bound, Plan.bounds, Plan.confirming, Plan.ranked, Offer.confirmation, Solution.rules]
PUBLIC = [*(getattr(bk, name) for name in bk.__all__), Plan, Result, *METHODS]


@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__qualname__)
def test_it_has_an_example_that_runs(public, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ">>>" in (public.__doc__ or "")
    for found in doctest.DocTestFinder().find(public, globs={}):  # for a class, its methods too
        assert not doctest.DocTestRunner(verbose=False).run(found).failed
