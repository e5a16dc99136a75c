"""The numbers that the pages of Multivariate share."""

from gausslab.digits import number, percent
from gausslab.engine.scheduler import Frame
from gausslab.experiments.multivariate.joint_sample import JOINT_SAMPLE
from gausslab.experiments.truth import JointTruth
from gausslab.pages.content import KeyNumber


def sample_numbers(frame: Frame) -> list[KeyNumber]:
    sample = frame[JOINT_SAMPLE]
    truth, fit, (i, j) = sample.truth, sample.fit, sample.truth.pair
    singular = fit.rank < truth.dim

    def entry(label: str, name: str, true: float) -> KeyNumber:
        value = float(getattr(fit, name)[i, j])
        detail = (
            f"{truth.names[i]} with {truth.names[j]}" if truth.assumed else f"true {number(float(true), 4)}"
        )
        return KeyNumber(label, number(value, 4), detail, "ml", f"cloud.fit.{name}[{i}, {j}]")

    at_truth = "" if truth.assumed else f"{number(sample.true_log_likelihood, 5)} at the truth"
    return [
        entry("ML covariance", "covariance_ml", truth.covariance[i, j]),
        entry("ML correlation", "correlation", truth.correlation[i, j]),
        KeyNumber(
            "Maximum log-likelihood",
            "none" if singular else number(fit.log_likelihood, 5),
            at_truth,
            "ml",
            "" if singular else "cloud.fit.log_likelihood",
        ),
        KeyNumber(
            "Rank of the estimate",
            f"{fit.rank} of {truth.dim}",
            f"N = {fit.n:,}",
            "bad" if singular else "ink",
            "cloud.fit.rank",
        ),
    ]


def joint_facts(truth: JointTruth) -> dict[str, str]:
    return {"n": f"{truth.n:,}", "dim": str(truth.dim), "factor": number((truth.n - 1) / truth.n, 4)}


def sample_facts(frame: Frame) -> dict[str, str]:
    sample = frame[JOINT_SAMPLE]
    return joint_facts(sample.truth) | {
        "n": f"{sample.fit.n:,}",
        "share": percent(frame.scenario.share),
        "rank": str(sample.fit.rank),
        "log_likelihood": number(sample.fit.log_likelihood, 5),
        "shrinkage": percent(sample.shrinkage, 3),
    }
