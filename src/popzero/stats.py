"""The statistics behind `bench`. Numbers in, numbers out: there is no clock here."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

FEWEST_ROUNDS = 6  # with fewer, not even a clean sweep is significant at 95%
TIE = 1.05  # a variant is slower only when it is shown to be slower by more than this
_Z_95 = 1.96


class Ratio(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def is_tie(self) -> bool:
        return self.low <= TIE

    @property
    def is_settled(self) -> bool:
        """Whether more rounds would change nothing. A large ratio needs less precision."""
        if self.is_tie:
            return self.high <= TIE
        return math.log(self.high / self.low) <= max(0.1, 0.2 * math.log(self.value))


def ratio(samples: Sequence[float], baseline: Sequence[float]) -> Ratio:
    """The ratio of the medians, with a 95% interval. Samples at one index are from one round.

    The interval is Wilcoxon's signed-rank one, on the logarithms of each round's ratio. Pairing
    cancels a machine's drift, and ranks make a few disturbed runs harmless.
    """
    value = statistics.median(samples) / statistics.median(baseline)
    logs = [math.log(sample / base) for sample, base in zip(samples, baseline, strict=True)]
    means = sorted((a + b) / 2 for index, a in enumerate(logs) for b in logs[index:])
    n = len(logs)
    deviation = math.sqrt(n * (n + 1) * (2 * n + 1) / 24)
    dropped = max(math.floor(len(means) / 2 - _Z_95 * deviation - 0.5), 0)
    low, high = math.exp(means[dropped]), math.exp(means[-1 - dropped])
    return Ratio(value, min(low, value), max(high, value))


def spread(samples: Sequence[float]) -> float:
    """Half the interquartile range, as a share of the median."""
    lower, median, upper = statistics.quantiles(samples, n=4, method="inclusive")
    return (upper - lower) / 2 / median


class PowerLaw(NamedTuple):
    """time = factor * size ** exponent"""

    factor: float
    exponent: float
    exponent_error: float  # one standard error
    worst_miss: float  # the largest relative distance of a point from the curve

    @property
    def is_good(self) -> bool:
        return self.exponent > 0.2 and self.exponent_error <= 0.12 and self.worst_miss <= 0.25

    def time_at(self, size: float) -> float:
        return self.factor * math.pow(size, self.exponent)

    def size_at(self, time: float) -> float:
        return math.pow(time / self.factor, 1 / self.exponent)


def fit_power_law(points: Sequence[tuple[int, float]]) -> PowerLaw | None:
    """Least squares on the logarithms of (size, time). None if there are too few points to tell."""
    if len(points) < 4:
        return None
    xs = [math.log(size) for size, _ in points]
    ys = [math.log(time) for _, time in points]
    slope, intercept = statistics.linear_regression(xs, ys)
    misses = [y - intercept - slope * x for x, y in zip(xs, ys, strict=True)]
    variance = sum(miss**2 for miss in misses) / (len(points) - 2)
    error = math.sqrt(variance / (statistics.pvariance(xs) * len(xs)))
    return PowerLaw(math.exp(intercept), slope, error, math.expm1(max(map(abs, misses))))
