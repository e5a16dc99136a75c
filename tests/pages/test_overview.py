import numpy as np

from tests.pages.checking import checked
from tests.pages.oracles import (
    FAR_AWAY,
    SIMULATED,
    WITH_DATA,
    average,
    cases,
    check_simulated_curve,
    check_true_density,
    observations,
    samples,
    sizes_drawn,
    truth,
)
from tests.pages.stepping import NAMES, check_mean_traces, check_variance_traces, one_run


@cases(
    simulated=SIMULATED,
    edited=SIMULATED.but(points=(4.5, -8.25), n=45, jump=2, gain=0.6),
    large=SIMULATED.but(n=1300, repeats=300),
    far_away=FAR_AWAY,
    data=WITH_DATA,
    shuffled=WITH_DATA.but(order="shuffled"),
)
def test_overview(scenario):
    mean, variance, n = truth(scenario)
    x, drawn, steps = observations(scenario, n), samples(scenario, max(n, 30)), one_run(scenario)
    ml, expected = average(drawn[:, :n].var(axis=1)), ("theory", (n - 1) / n * variance)
    with checked(scenario) as page:
        plot = page["One sample: true and estimated Gaussian"]
        plot.bell("ML (÷ N)", x.mean(), x.std())
        plot.bell("Corrected (÷ N−1)", x.mean(), x.std(ddof=1))
        plot.dots("Points" if n <= 1000 else "1,000 of the points", x[:1000], 0)

        bias = page["Many samples: the bias"]
        bias.post("", n)
        sizes = sizes_drawn(bias, "Corrected", n, 30)
        for name, ddof in (("ML, theory (N−1)/N", 0), ("Corrected", 1)):
            ratios = np.transpose([drawn[:, :size].var(axis=1, ddof=ddof) / variance for size in sizes])
            check_simulated_curve(bias, name, sizes, *average(ratios), (sizes - 1) / (sizes - ddof))

        means, variances = page["One at a time: the mean"], page["One at a time: the variance"]
        check_mean_traces(means, scenario, steps, NAMES[:2])
        check_variance_traces(variances, scenario, steps, NAMES[:2])

        if scenario.data is None:
            check_true_density(plot, scenario)
            page.number("This sample: mean", x.mean(), ("true", mean))
            page.number("This sample: ML variance", x.var(), ("corrected", x.var(ddof=1), "true", variance))
            page.number("Average ML variance", ml, expected)
            corrected = average(drawn[:, :n].var(axis=1, ddof=1))
            page.number("Average corrected variance", corrected, ("theory", variance))
        else:
            # An edge may lie on the smallest or largest value, to within rounding.
            inside = x + 1e-12 * (mean - x)
            edges = plot.bars("Data", lambda edges: np.histogram(inside, edges, density=True)[0])
            assert edges[0] < inside.min() and inside.max() < edges[-1]
            means.level("Batch ML", x.mean())
            variances.level("Batch ML", x.var())
            page.number("Mean of mass", x.mean(), ("N =", n))
            page.number("ML standard deviation", x.std(), ("variance", x.var()))
            page.number("Corrected standard deviation", x.std(ddof=1), ("variance", x.var(ddof=1)))
            page.number(f"Simulated ML variance, N = {n}", ml, expected)
