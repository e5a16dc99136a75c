"""Every view, in the order of the tabs."""

from gausslab.ui.views import (
    bias_curves,
    bias_samples,
    bias_sampling,
    convergence,
    data_compare,
    data_fit,
    likelihood,
    multivariate_bias,
    multivariate_sample,
    overview,
    sequential,
)

VIEWS = {
    view.id: view
    for view in (
        overview.OVERVIEW,
        likelihood.LIKELIHOOD_VIEW,
        bias_samples.AVERAGE,
        bias_samples.SAMPLES,
        bias_sampling.HISTOGRAMS,
        bias_curves.CURVES,
        bias_sampling.INTERVALS,
        sequential.TRACES,
        sequential.RUNS,
        sequential.ROOT,
        convergence.CONVERGENCE_VIEW,
        multivariate_sample.SAMPLE,
        multivariate_sample.MATRICES,
        multivariate_bias.AVERAGE,
        multivariate_bias.EIGENVALUES,
        multivariate_sample.SEQUENTIAL,
        data_fit.FIT,
        data_fit.ESTIMATES,
        data_compare.COLUMNS,
        data_compare.GROUPED,
    )
}
