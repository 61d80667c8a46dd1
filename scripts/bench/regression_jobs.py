"""Regression on S+(10, 50) with 80,000 observations: Meyer et al.'s Figure 5."""

from dataclasses import dataclass
from itertools import count
from typing import Callable, Iterator

import numpy as np

from harness import Array, Driver, Row, in_turn, time_call

DIM, RANK, TRAIN, TEST = 50, 10, 80_000, 20_000
Cost = Callable[[Array, Array, Array], tuple[float, Array]]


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


def excess_over_floor(problem: Problem, factor: Array) -> float:
    test = problem.inputs[TRAIN:], problem.targets[TRAIN:]
    return tuned_cost(*test, factor)[0] / tuned_cost(*test, problem.truth)[0] - 1


def scipy_fit(problem: Problem, cost: Cost, iterations: int) -> Array:
    from scipy.optimize import minimize

    def objective(flat: Array) -> tuple[float, Array]:
        value, gradient = cost(problem.inputs[:TRAIN], problem.targets[:TRAIN],
                               flat.reshape(DIM, RANK))
        return value, gradient.ravel()

    found = minimize(objective, problem.start.ravel(), jac=True, method="L-BFGS-B",
                     options={"maxiter": iterations})
    return np.array(found.x).reshape(DIM, RANK)


def regression_to_the_floor() -> Iterator[Row]:
    """Each side gets the fewest iterations or epochs that bring it within 5% of the floor."""
    import scipy

    problem = draw(seed=1, noise=0.1)
    driver = driver_for(problem)

    def our_excess(epochs: int) -> float:
        return excess_over_floor(problem, driver.time("fit", 1, epochs).result.reshape(RANK, DIM).T)

    epochs = next(n for n in range(1, 100) if our_excess(n) <= 0.05)
    iterations = next(n for n in count(1)
                      if excess_over_floor(problem, scipy_fit(problem, tuned_cost, n)) <= 0.05)
    ours, plain, tuned = in_turn(
        lambda: driver.time("fit", 5, epochs),
        lambda: time_call(lambda: scipy_fit(problem, plain_cost, iterations), 1),
        lambda: time_call(lambda: scipy_fit(problem, tuned_cost, iterations), 1),
    )
    for style, peer in ("plain", plain), ("tuned", tuned):
        yield Row("regression to 5% of the floor", f"SciPy {scipy.__version__}, {style}",
                  peer.seconds, ours.seconds, 20,
                  f"{our_excess(epochs):.1%} in {epochs} epoch(s); peer "
                  f"{excess_over_floor(problem, peer.result):.1%} in {iterations} iterations")


JOBS = [cost_and_gradient, regression_to_the_floor]
