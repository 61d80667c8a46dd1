"""Regression on S+(10, 50) with 80,000 observations: Meyer et al.'s Figure 5."""

from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Callable, Iterator

import numpy as np

from harness import Contest, Peer, Quality
from sides import Array, Driver, call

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


def cost_and_gradient() -> Iterator[Contest]:
    problem = draw(seed=1, noise=0.01)
    arguments = problem.inputs[:TRAIN], problem.targets[:TRAIN], problem.start
    truth = plain_cost(*arguments)[1].T.ravel()
    yield Contest(
        "one cost and gradient", driver_for(problem).side("cost", 20),
        [Peer("numpy", "plain", call(lambda: plain_cost(*arguments)[1].T, 20), 3.5),
         Peer("numpy", "tuned", call(lambda: tuned_cost(*arguments)[1].T, 20), 2)],
        Quality("the gradient's relative gap from the plain formula's",
                lambda found: float(np.linalg.norm(found.ravel() - truth) / np.linalg.norm(truth)),
                lambda ours, _: ours < 1e-12),
        on_all_cores="psdlab shares out the observations")


def excess_over_floor(problem: Problem, transposed: Array) -> float:
    factor = transposed.reshape(RANK, DIM).T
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
    return np.array(found.x).reshape(DIM, RANK).T


def regression() -> Iterator[Contest]:
    """Each side gets the fewest iterations or epochs that bring it within 5% of the floor."""
    problem = draw(seed=1, noise=0.1)
    driver, excess = driver_for(problem), partial(excess_over_floor, problem)
    epochs = next(n for n in range(1, 100) if excess(driver.side("fit", 1, n)(1).result) <= 0.05)
    iterations = next(n for n in count(1) if excess(scipy_fit(problem, tuned_cost, n)) <= 0.05)
    yield Contest(
        "regression to 5% of the floor", driver.side("fit", 5, epochs),
        [Peer("scipy", f"L-BFGS, {style}", call(partial(scipy_fit, problem, cost, iterations)), 20)
         for style, cost in (("plain", plain_cost), ("tuned", tuned_cost))],
        Quality("the test error's excess over the floor", excess, lambda ours, _: ours <= 0.05))


JOBS = [cost_and_gradient, regression]
