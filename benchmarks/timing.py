"""Time contenders turn by turn in one run, and print the results as a Markdown table."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Times:
    seconds: Sequence[float]

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def __str__(self) -> str:
        """Milliseconds: the median, then the range."""
        middle, low, high = (f"{s * 1e3:,.0f}" if s > 0.0995 else f"{s * 1e3:.3g}" for s in self._figures())
        return f"{middle} ({low}–{high})"

    def _figures(self) -> tuple[float, float, float]:
        return self.median, min(self.seconds), max(self.seconds)


def race(contenders: Mapping[str, Callable[[], object]], repeats: int, calls: int = 1) -> dict[str, Times]:
    """Seconds a call. Each contender warms up once, and a pause lets the last one's spinning threads fall asleep."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(repeats + 1):
        for name, work in contenders.items():
            time.sleep(0.15)
            start = time.perf_counter()
            for _ in range(calls):
                work()
            seconds[name].append((time.perf_counter() - start) / calls)
    return {name: Times(times[1:]) for name, times in seconds.items()}


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
