"""Many samples in D dimensions: the average covariance estimate, and its eigenvalues."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from gausslab.core import tallies
from gausslab.core.arrays import Array, Integers
from gausslab.core.covariance import shrink_correlations, shrinkage
from gausslab.core.tallies import Estimate
from gausslab.core.theory import log_determinant_bias
from gausslab.engine.experiment import Experiment, Inputs
from gausslab.engine.ledger import Job, Ledger
from gausslab.engine.streams import CHUNK, Purpose, repetition_block, source
from gausslab.experiments.multivariate.joint_sample import factor_of
from gausslab.experiments.repeated.bias import curve_sizes
from gausslab.experiments.truth import JOINT_TRUTH, JointTruth, joint_truth_of
from gausslab.scenario.clocks import Clock
from gausslab.tabular import Tabular

_FEW = 8  # up to this D, repetitions run along the fast axis; above it each gets its own matrix product


@dataclass(frozen=True)
class Draws:
    """Repeated samples of Lz, for standard normal z."""

    seed: int
    dim: int
    factor_bytes: bytes  # L, in a form that compares by value

    @staticmethod
    def of(seed: int, factor: Array) -> "Draws":
        return Draws(seed, len(factor), factor.tobytes())

    def block(self, start: int) -> int:
        return repetition_block(start, 5000 if self.dim <= _FEW else 100 if self.dim <= 35 else 25)

    def scatters(self, start: int, count: int, sizes: tuple[int, ...]) -> Iterator[Array | None]:
        """Yields S (D, D, count) at each size in turn, and None wherever the work may be suspended."""
        dim, width, random = self.dim, self.block(start), source(self.seed, Purpose.COVARIANCE, start)
        factor = np.frombuffer(self.factor_bytes).reshape(dim, dim)
        across = dim <= _FEW and width >= 100
        step = max(CHUNK // (dim * width), 4 if across else dim)
        order: Literal["C", "F"] = "C" if across else "F"
        total, products, n = np.zeros((dim, count), order=order), np.zeros((dim, dim, count), order=order), 0
        for size in sizes:
            while n < size:
                rows = min(step, size - n)
                if across:
                    x = factor @ random.normals(np.empty((rows, dim, width)))[..., :count]
                    total += x.sum(axis=0)
                    for i in range(dim):
                        products[i, : i + 1] += np.einsum("nw,njw->jw", x[:, i], x[:, : i + 1])
                else:
                    z = random.normals(np.empty((rows * width, dim)))
                    x = (z @ factor.T).reshape(rows, width, dim).transpose(1, 0, 2)[:count]
                    total += (np.ones(rows) @ x).T
                    products += (x.transpose(0, 2, 1) @ x).T
                n += rows
                yield None
            for i in range(dim if across else 0):
                products[:i, i] = products[i, :i]
            scatter = np.multiply(total[:, None], total, order=order)
            scatter *= -1 / n
            yield np.add(scatter, products, out=scatter) if n > 1 else np.zeros_like(products)


@dataclass(frozen=True)
class AveragePlan:
    draws: Draws
    sizes: tuple[int, ...]

    def start(self) -> "AverageRun":
        return AverageRun(self)


class AverageRun(Ledger[Array]):
    """Its value holds the power sums of S less its expectation, with shape (size, power, D, D)."""

    def __init__(self, plan: AveragePlan) -> None:
        self.plan, dim = plan, plan.draws.dim
        factor = np.frombuffer(plan.draws.factor_bytes).reshape(dim, dim)
        self._correlation = factor @ factor.T
        super().__init__(np.zeros((len(plan.sizes), 2, dim, dim)), plan.draws.block, self._tally, np.add)

    def _tally(self, start: int, count: int) -> Job[Array]:
        sums: list[Array] = []
        for scatter in self.plan.draws.scatters(start, count, self.plan.sizes):
            if scatter is not None:
                scatter -= (self.plan.sizes[len(sums)] - 1) * self._correlation.T[..., None]
                sums.append(np.array([scatter.sum(axis=-1), np.einsum("ijr,ijr->ij", scatter, scatter)]))
            yield
        return np.array(sums)


@dataclass(frozen=True, eq=False, repr=False)
class AverageCovariance(Tabular):
    """The estimates have shape (sizes, D, D); for the pair in view D is 2."""

    truth: JointTruth
    n: Integers
    repeats: int
    covariance_ml: Estimate[Array]
    covariance_unbiased: Estimate[Array]

    def records(self) -> dict[str, ArrayLike]:
        size, row, column = np.indices(self.covariance_ml.simulated.shape).reshape(3, -1)
        return {
            "n": self.n[size],
            "row": row + 1,
            "column": column + 1,
            **self.covariance_ml.columns("covariance_ml"),
            **self.covariance_unbiased.columns("covariance_unbiased"),
        }


def _average(run: AverageRun, truth: JointTruth, correlation: Array, units: Array) -> AverageCovariance:
    sizes = np.array(run.plan.sizes, np.int64)
    n = sizes[:, None, None].astype(np.float64)
    excess = tallies.average(run.value.swapaxes(0, 1), run.done, 0, (n - 1) * (1 + correlation**2))
    ml = excess.mapped(units / n, (n - 1) / n * correlation * units)
    unbiased = excess.mapped(units / np.where(n > 1, n - 1, np.nan), correlation * units)
    return AverageCovariance(truth, sizes, run.done, ml, unbiased)


def _whole_plan(inputs: Inputs) -> AveragePlan:
    truth = joint_truth_of(inputs)
    return AveragePlan(Draws.of(inputs.seed, factor_of(truth)), (truth.n,))


def _read_whole(run: AverageRun, inputs: Inputs) -> AverageCovariance:
    truth = joint_truth_of(inputs)
    return _average(run, truth, truth.correlation, truth.units)


def _pair_plan(inputs: Inputs) -> AveragePlan:
    truth = joint_truth_of(inputs)
    rho = float(truth.in_view(truth.correlation)[0, 1])
    factor = np.array([[1, 0], [rho, np.sqrt(1 - rho * rho)]])
    return AveragePlan(Draws.of(inputs.seed, factor), curve_sizes(truth.n, max(truth.n, 30)))


def _read_pair(run: AverageRun, inputs: Inputs) -> AverageCovariance:
    truth = joint_truth_of(inputs)
    return _average(run, truth, truth.in_view(truth.correlation), truth.in_view(truth.units))


@dataclass(frozen=True)
class SpectrumPlan:
    draws: Draws
    n: int
    mixed_units: bool  # so OAS shrinks the correlations

    def start(self) -> Ledger[Array]:
        return Ledger(np.zeros((2, 2 * self.draws.dim + 1)), self.draws.block, self._tally, np.add)

    def _tally(self, start: int, count: int) -> Job[Array]:
        """Power sums of the corrected estimate's eigenvalues, the shrunk estimate's, and ln|Σ_ML|/|Σ|."""
        dim, n = self.draws.dim, self.n
        steps = self.draws.scatters(start, count, (n,))
        while (scatter := next(steps)) is None:
            yield
        factor = np.frombuffer(self.draws.factor_bytes).reshape(dim, dim)
        rows = []
        for some in np.array_split(scatter.T / n, max(count * dim // 500, 1)):
            values = np.maximum(np.linalg.eigvalsh(some)[:, ::-1], 0)
            values[:, n - 1 :] = 0
            if self.mixed_units:
                shrunk = np.linalg.eigvalsh(shrink_correlations(some, n)[0])[:, ::-1]
            else:
                shrunk = values + shrinkage(some, n)[:, None] * (values.mean(axis=1, keepdims=True) - values)
            ratio = np.linalg.slogdet(some)[1] - 2 * np.log(factor.diagonal()).sum()
            rows.append(np.c_[values * (n / max(n - 1, 1)), shrunk, ratio])
            yield
        return tallies.power_sums(np.vstack(rows).T)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Eigenvalues from the largest down, averaged rank by rank."""

    truth: JointTruth
    repeats: int
    eigenvalues: Array
    corrected: Estimate[Array]
    shrunk: Estimate[Array]
    log_determinant_ml: Estimate[float]  # less the true one
    log_determinant_corrected: Estimate[float]


def spectrum_limit(dim: int) -> int:
    """Eigenvalues cost D³ each, so they use no more than this many of the repetitions."""
    return 5000 if dim <= _FEW else 1000 if dim <= 35 else 300


def _spectrum_plan(inputs: Inputs) -> SpectrumPlan:
    truth = joint_truth_of(inputs)
    draws = Draws.of(inputs.seed, factor_of(truth) * (truth.sd / truth.sd[0])[:, None])
    return SpectrumPlan(draws, truth.n, truth.assumed)


def _read_spectrum(run: Ledger[Array], inputs: Inputs) -> Spectrum:
    truth = joint_truth_of(inputs)
    dim, n, unit = truth.dim, truth.n, float(truth.variance[0])
    corrected, shrunk, ratio = np.split(run.value, [dim, 2 * dim], axis=1)
    ml = tallies.average(ratio, run.done if n > dim else np.nan, log_determinant_bias(n, dim)).at(0)
    return Spectrum(
        truth=truth,
        repeats=run.done,
        eigenvalues=np.asarray(np.linalg.eigvalsh(truth.covariance)[::-1]),
        corrected=tallies.average(corrected, run.done, np.nan).mapped(unit),
        shrunk=tallies.average(shrunk, run.done, np.nan).mapped(unit),
        log_determinant_ml=ml,
        log_determinant_corrected=ml.mapped(1.0, dim * np.log(n / max(n - 1, 1))),
    )


def _repeats(inputs: Inputs) -> int:
    return inputs.repeats


_READS = (*JOINT_TRUTH, "repeats", "seed")
COVARIANCE = Experiment("covariance", _READS, _whole_plan, _repeats, _read_whole, Clock.REPETITIONS)
PAIR_CURVE = Experiment("pair_curve", _READS, _pair_plan, _repeats, _read_pair, Clock.PAIR_REPETITIONS)
SPECTRUM = Experiment(
    "spectrum",
    _READS,
    _spectrum_plan,
    lambda inputs: min(inputs.repeats, spectrum_limit(joint_truth_of(inputs).dim)),
    _read_spectrum,
    Clock.REPETITIONS,
)
