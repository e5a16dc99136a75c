"""Every view, by tab. A tab's code loads when it is first shown, so that the window opens sooner."""

from collections.abc import Iterator, Mapping
from functools import cache

from gausslab.scenario import scenario
from gausslab.ui.views.view import View


class _Views(Mapping[str, View]):
    def __getitem__(self, name: str) -> View:
        return {view.id: view for view in pages(name.partition("-")[0])}[name]

    def __iter__(self) -> Iterator[str]:
        return iter(scenario.VIEWS)

    def __len__(self) -> int:
        return len(scenario.VIEWS)


VIEWS = _Views()
TABS = tuple(dict.fromkeys(name.partition("-")[0] for name in VIEWS))


@cache
def pages(tab: str) -> tuple[View, ...]:
    if tab == "overview":
        from gausslab.ui.views import overview

        return (overview.OVERVIEW,)
    if tab == "likelihood":
        from gausslab.ui.views import likelihood

        return (likelihood.LIKELIHOOD_VIEW,)
    if tab == "bias":
        from gausslab.ui.views import bias_curves, bias_samples, bias_sampling

        single = bias_samples.AVERAGE, bias_samples.SAMPLES
        return *single, bias_sampling.HISTOGRAMS, bias_curves.CURVES, bias_sampling.INTERVALS
    if tab == "sequential":
        from gausslab.ui.views import sequential

        return sequential.TRACES, sequential.RUNS, sequential.ROOT
    if tab == "convergence":
        from gausslab.ui.views import convergence

        return (convergence.CONVERGENCE_VIEW,)
    if tab == "multivariate":
        from gausslab.ui.views import multivariate_bias as many
        from gausslab.ui.views import multivariate_sample as one

        return one.SAMPLE, one.MATRICES, many.AVERAGE, many.EIGENVALUES, one.SEQUENTIAL
    from gausslab.ui.views import data_compare, data_fit

    return data_fit.FIT, data_fit.ESTIMATES, data_compare.COLUMNS, data_compare.GROUPED
