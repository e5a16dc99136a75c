"""The simulations as one would write them without GaussLab. None works out errors or theory."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.random import SFC64, Generator, RandomState


def bias(n, repeats, max_n=None):
    normal = RandomState(7).normal  # what np.random.normal calls
    for size in range(int(n), int(max_n or n) + 1):
        x = normal(3, 1, (int(repeats), size))
        result = x.mean(axis=1).mean(), x.var(axis=1).mean()
    return result


def converge(max_n):
    x = RandomState(7).normal(3, 1, int(max_n))
    mean = x.mean()
    return mean, np.mean((x - mean) ** 2)


def fill(max_n):
    """Only draws, on every core."""
    threads, size = os.cpu_count(), 1 << 17

    def work(seed):
        random, buffer = Generator(SFC64(seed)), np.empty(size)
        for _ in range(round(max_n / threads / size)):
            random.standard_normal(out=buffer)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))


def sequential(n, power, runs=1):
    """A Python loop over the steps. Several runs move side by side in numpy."""
    random = np.random.default_rng(7)
    observations = random.normal(3, 1, int(n)).tolist() if runs == 1 else random.normal(3, 1, (int(n), runs))
    running_mean, running_variance, mean, variance = 0.0, 0.0, 1.0, 1.0
    for step, x in enumerate(observations, 1):
        d = x - running_mean
        running_mean += d / step
        running_variance += ((step - 1) / step * d * d - running_variance) / step
        gain, d = step**-power, x - mean
        mean += gain * d
        variance += gain * (d * d - variance)
    return running_mean, running_variance, mean, variance


def multivariate(dim, n, repeats):
    covariance = 0.6 + 0.4 * np.eye(dim)
    x = np.random.default_rng(7).multivariate_normal(np.full(dim, 3), covariance, (int(repeats), int(n)))
    x -= x.mean(axis=1, keepdims=True)
    return (x.transpose(0, 2, 1) @ x).mean(axis=0) / n
