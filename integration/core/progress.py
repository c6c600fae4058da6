"""Report a fit's progress to its caller, record its iterations, and tell when they have stalled."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

Progress = Callable[[str, int, float], object]
"""Called often with the stage, the iterations so far and the latest residual. Raising from it ends the work."""


class Iteration(NamedTuple):
    stage: str
    residual: float


@dataclass
class Tracker:
    """Records the iterations of one fit, and passes them on to the caller's `progress`."""

    progress: Progress | None = None
    history: list[Iteration] = field(default_factory=list)

    def record(self, stage: str, residual: float) -> None:
        self.history.append(Iteration(stage, float(residual)))
        self.tick(stage)

    def tick(self, stage: str) -> None:
        """Report work that is not an iteration, so that it can be cancelled too."""
        if self.progress:
            self.progress(stage, len(self.history), self.history[-1].residual if self.history else 1.0)


def has_stalled(residuals: list[float], patience: int, gain: float = 2) -> bool:
    """Whether the last `patience` iterations have failed to divide the best residual before them by `gain`."""
    return len(residuals) > patience and not min(residuals[-patience:]) < min(residuals[:-patience]) / gain
