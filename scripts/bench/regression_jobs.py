"""Regression on S+(10, 50) with 80,000 observations: Meyer et al.'s Figure 5."""

from dataclasses import dataclass
from typing import Iterator

import numpy as np

from harness import Array, Driver, Row, in_turn, time_call

DIM, RANK, TRAIN, TEST = 50, 10, 80_000, 20_000


@dataclass
class Problem:
    inputs: Array
    targets: Array
    truth: Array
    start: Array


def draw(seed: int, noise: float) -> Problem:
    random = np.random.default_rng(seed)
    truth = random.standard_normal((DIM, RANK))
    inputs = random.standard_normal((TRAIN + TEST, DIM))
    targets = ((inputs @ truth) ** 2).sum(axis=1)
    targets *= 1 + noise * random.standard_normal(TRAIN + TEST)
    return Problem(inputs, targets, truth, random.standard_normal((DIM, RANK)))


def driver_for(problem: Problem) -> Driver:
    return Driver("regression", {"inputs": problem.inputs[:TRAIN],
                                 "targets": problem.targets[:TRAIN], "start": problem.start.T})


def plain_cost(inputs: Array, targets: Array, factor: Array) -> tuple[float, Array]:
    """The formula as it is usually written."""
    embedded = inputs @ factor
    residuals = (embedded * embedded).sum(axis=1) - targets
    count = len(targets)
    gradient = inputs.T @ (residuals[:, None] * embedded) * (2 / count)
    return float(residuals @ residuals) / (2 * count), gradient


def tuned_cost(inputs: Array, targets: Array, factor: Array) -> tuple[float, Array]:
    """The fastest NumPy that we found: transposed, with einsum, and in place."""
    embedded = factor.T @ inputs.T
    residuals = np.einsum("ij,ij->j", embedded, embedded) - targets
    embedded *= residuals
    count = len(targets)
    return float(residuals @ residuals) / (2 * count), (embedded @ inputs).T * (2 / count)


def cost_and_gradient() -> Iterator[Row]:
    problem = draw(seed=1, noise=0.01)
    driver = driver_for(problem)
    arguments = problem.inputs[:TRAIN], problem.targets[:TRAIN], problem.start
    ours, plain, tuned = in_turn(
        lambda: driver.time("cost", 20),
        lambda: time_call(lambda: plain_cost(*arguments)[1], 20),
        lambda: time_call(lambda: tuned_cost(*arguments)[1], 20),
    )
    for style, peer, target in ("plain", plain, 3.5), ("tuned", tuned, 2):
        gap = np.linalg.norm(ours.result - peer.result.T.ravel()) / np.linalg.norm(peer.result)
        if not gap < 1e-12:
            raise AssertionError(f"the gradients differ by {gap}")
        yield Row("one cost and gradient", f"NumPy {np.__version__}, {style}", peer.seconds,
                  ours.seconds, target, f"gradients agree to {gap:.0e}")


JOBS = [cost_and_gradient]
