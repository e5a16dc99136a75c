"""The commands that simulate."""

from typing import Any

import click
import numpy as np

from gausslab.cli.options import flag, given, simulated
from gausslab.cli.output import beside_theory, print_json, print_line, print_table, progress_bar, provenance
from gausslab.digits import number
from gausslab.experiments.repeated.bias import MAX_N
from gausslab.scenario.scenario import Scenario

_LEGEND = "simulated ± standard error (exact theory)"


def _run(command: str, options: dict[str, Any]) -> tuple[Any, dict[str, object]]:
    from gausslab import api

    with progress_bar() as progress:
        result = getattr(api, command)(progress=progress, **given(options))
    return result, provenance(given(options).get("seed", Scenario.seed))


def _runs(count: int) -> str:
    return f"{count:,} {'run' if count == 1 else 'runs'}"


@click.command()
@flag("max_n", MAX_N)
@simulated
def bias(as_json: bool, **options: Any) -> None:
    """Average the estimators over many samples."""
    result, origin = _run("bias", options)
    names = ("mean_ml", "variance_ml", "variance_unbiased", "sd_corrected")
    rows = [
        {"n": n} | {name: getattr(result, name).at(row) for name in names}
        for row, n in enumerate(result.n.tolist())
    ]
    if as_json:
        print_json({"rows": rows, "repeats": result.repeats, "population": result.population} | origin)
        return
    print_table(
        f"Averages over {result.repeats:,} {result.population} samples: {_LEGEND}",
        ["N", "ML mean", "ML variance", "Corrected variance", "Corrected sd"],
        ([f"{row['n']:,}", *(beside_theory(row[name]) for name in names)] for row in rows),
    )


@click.command()
@simulated
def converge(as_json: bool, **options: Any) -> None:
    """Follow the estimates' errors along one long stream."""
    result, origin = _run("converge", options)
    names = (
        "n",
        "mean",
        "variance_ml",
        "mean_error",
        "variance_error",
        "mean_rms_error",
        "variance_rms_error",
    )
    rows = [{name: getattr(result, name)[row].item() for name in names} for row in result.landmarks]
    if as_json:
        print_json({"rows": rows} | origin)
        return
    print_table(
        "Absolute errors, with the exact root-mean-square error in brackets",
        ["N", "ML mean", "Error", "ML variance", "Error"],
        (
            [
                f"{row['n']:,}",
                number(row["mean"], 7, result.truth.sd),
                f"{number(row['mean_error'], 3)} ({number(row['mean_rms_error'], 3)})",
                number(row["variance_ml"], 8),
                f"{number(row['variance_error'], 3)} ({number(row['variance_rms_error'], 3)})",
            ]
            for row in rows
        ),
    )


@click.command()
@simulated
def sequential(as_json: bool, **options: Any) -> None:
    """Estimate one observation at a time: running ML and Robbins–Monro."""
    result, origin = _run("sequential", options)
    mean, variance = result.last_mean, {name: path.last for name, path in result.variances.items()}
    errors = {name: estimate.at(-1) for name, estimate in result.squared_errors.items()}
    if as_json:
        print_json(
            {
                "n": result.done,
                "runs": result.runs,
                "running": {"mean": mean("running"), "variance_ml": variance["running"]},
                "robbins_monro": {"mean": mean("robbins-monro"), "variance": variance["robbins-monro"]},
                "polyak_ruppert": {"mean": mean("averaged"), "variance": variance["averaged"]},
                "mean_squared_error": errors["robbins-monro"],
                "running_mean_squared_error": errors["running"],
                "polyak_ruppert_mean_squared_error": errors["averaged"],
                "conditions": result.conditions,
                "failure": result.failure,
                "failed_runs": result.failed_runs,
            }
            | origin
        )
        return
    titles = {"running": "Running ML", "robbins-monro": "Robbins–Monro", "averaged": "Polyak–Ruppert"}
    print_table(
        f"After N = {result.done:,}, with squared errors over {_runs(result.runs)}: {_LEGEND}",
        ["Estimator", "First run's mean", "Its variance", "Mean squared error of the mean"],
        (
            [
                title,
                number(mean(name), 7, result.truth.sd),
                number(variance[name], 8),
                beside_theory(errors[name]),
            ]
            for name, title in titles.items()
        ),
    )
    conditions = zip(("γ → 0", "Σγ = ∞", "Σγ² < ∞"), vars(result.conditions).values(), strict=True)
    print_line("Conditions: " + ", ".join(f"{text} {'met' if met else 'BROKEN'}" for text, met in conditions))
    if result.failure:
        print_line(f"In the first run {result.failure.reason} at step {result.failure.step:,}.")
    if result.failed_runs:
        print_line(f"The mean was lost in {_runs(result.failed_runs)}, which its squared error leaves out.")


@click.command()
@simulated
def multivariate(as_json: bool, **options: Any) -> None:
    """Average the covariance estimates over many samples."""
    result, origin = _run("multivariate", options)
    truth = result.truth
    estimates = {"covariance_ml": result.covariance_ml, "covariance_unbiased": result.covariance_unbiased}
    if as_json:
        matrices = {
            name: {key: part[0] for key, part in vars(each).items()} for name, each in estimates.items()
        }
        print_json(
            {"covariance": truth.covariance, **matrices, "n": truth.n, "repeats": result.repeats} | origin
        )
        return
    print_table(
        f"Averages over {result.repeats:,} samples of N = {truth.n:,}: {_LEGEND}",
        ["Entry", "ML covariance", "Corrected covariance"],
        (
            [f"{i + 1}, {j + 1}", *(beside_theory(each.at((0, i, j))) for each in estimates.values())]
            for i, j in np.transpose(np.triu_indices(truth.dim)).tolist()
        ),
    )
