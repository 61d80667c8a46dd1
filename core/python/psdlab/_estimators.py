"""The estimators. A parameter that is None has the library's default."""

import re
from typing import Any, ClassVar, Optional, Union

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.utils import check_array, column_or_1d

from ._base import Estimator, Seed, Settings
from ._model import FilePath, Model

Floats = NDArray[np.float64]


class MetricLearner(TransformerMixin, Estimator):
    """Learns a distance from classes or from pairs, and embeds rows so that it is Euclidean.

    Parameters
    ----------
    method : str, optional
        Any in `psdlab.methods()` but "sgd". The default is "auto", or "flat" with pairs.
    rank : int, optional
        How many coordinates the embedding has. By default the method chooses.
    settings : dict, optional
        The method's other keys, as `psdlab.methods()` lists them.
    random_state : int or RandomState, optional
        Seeds every random choice. The default seed is fixed.

    Attributes
    ----------
    components_, offset_ : ndarray
        The embedding is `X @ components_.T + offset_`. A column of text counts as one 0/1 column
        for each of its values, in order of appearance.
    method_, remarks_ : str
        The method that ran, and how it ended and what it chose.
    """

    _keys: ClassVar[tuple[str, ...]] = ("rank",)

    def __init__(self, method: Optional[str] = None, *, rank: Union[None, int, str] = None,
                 settings: Settings = None, random_state: Seed = None) -> None:
        self.method = method
        self.rank = rank
        self.settings = settings
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, pairs: Any = None, groups: Any = None) -> "MetricLearner":
        """Learns from the classes `y`, or else from `pairs`. Each pair is two rows of X, from 0,
        and then 1 if they are similar, or else 0 or -1. No inner split parts the rows of one of the
        `groups`."""
        view = self._training_view(X, y, groups)
        if pairs is not None:
            view.set_pairs(pairs)
        if str(self.method).lower() == "sgd":
            raise ValueError("sgd fits no metric; use AveragedSGDClassifier")
        if y is not None:
            return self._fit(view, self.method, self._show_classes(view, y))
        try:
            return self._fit(view, self.method)
        except ValueError as error:
            if "neither classes" in str(error):
                self._require(y)
            raise

    def transform(self, X: Any) -> Floats:
        return self._fitted().transform(self._view(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        return np.array([f"z{k + 1}" for k in range(self._fitted().info.rank)], dtype=object)

    @property
    def components_(self) -> Floats:
        return self._fitted().linear_map()[0]

    @property
    def offset_(self) -> Floats:
        return self._fitted().linear_map()[1]


class MetricClassifier(ClassifierMixin, MetricLearner):
    """Predicts by the nearest training rows under a learnt metric.

    It has the parameters and attributes of `MetricLearner`, and `neighbours`, the number that vote.
    """

    _keys = ("rank", "neighbours")
    _defaults: ClassVar[dict[str, object]] = {}

    def __init__(self, method: Optional[str] = None, *, rank: Union[None, int, str] = None,
                 neighbours: Optional[int] = None, settings: Settings = None,
                 random_state: Seed = None) -> None:
        super().__init__(method, rank=rank, settings=settings, random_state=random_state)
        self.neighbours = neighbours

    def predict(self, X: Any) -> NDArray[Any]:
        return self._predict_classes(X)

    def predict_proba(self, X: Any) -> Floats:
        return self._predict_probabilities(X)

    def kneighbors(self, X: Any, n_neighbors: int = 5) -> tuple[Floats, NDArray[np.intp]]:
        """The distances to the nearest training rows, and their numbers from 0."""
        return self._fitted().neighbours(self._view(X), n_neighbors)


class _AveragedSGD(Estimator):
    _keys = ("l2", "epochs", "step")

    def __init__(self, *, l2: Optional[float] = None, epochs: Optional[int] = None,
                 step: Optional[float] = None, settings: Settings = None,
                 random_state: Seed = None) -> None:
        self.l2 = l2
        self.epochs = epochs
        self.step = step
        self.settings = settings
        self.random_state = random_state


class AveragedSGDClassifier(ClassifierMixin, _AveragedSGD):
    """Logistic regression by averaged stochastic gradient descent.

    Parameters
    ----------
    l2 : float, optional
        Adds `l2 * |w|^2 / 2` to the mean loss, on standardised features.
    epochs : int, optional
        Passes over the rows.
    step : float, optional
        The first step, in units of one over the rows' mean squared length.
    settings, random_state
        As for `MetricLearner`.

    Attributes
    ----------
    coef_, intercept_ : ndarray
        The margins are `X @ coef_.T + intercept_`. With two classes there is one margin, which is
        positive for `classes_[1]`.
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> "AveragedSGDClassifier":
        self._require(y)
        view = self._training_view(X, y, groups)
        return self._fit(view, "sgd", self._show_classes(view, y))

    def _by_class(self, margins: Floats) -> Floats:
        """Puts the first axis in the order of `classes_`, which a model file need not have."""
        order = np.argsort(self._labels)
        return np.take(margins, order, 0) if len(order) > 2 else -margins if order[0] else margins

    def decision_function(self, X: Any) -> Floats:
        margins = self._by_class(self._fitted().transform(self._view(X)).T)
        return margins.ravel() if len(margins) == 1 else margins.T

    def predict(self, X: Any) -> NDArray[Any]:
        return self._predict_classes(X)

    def predict_proba(self, X: Any) -> Floats:
        return self._predict_probabilities(X)

    @property
    def coef_(self) -> Floats:
        return self._by_class(self._fitted().linear_map()[0])

    @property
    def intercept_(self) -> Floats:
        return self._by_class(self._fitted().linear_map()[1])


class AveragedSGDRegressor(RegressorMixin, _AveragedSGD):
    """Least squares by averaged stochastic gradient descent.

    It has the parameters of `AveragedSGDClassifier`, and predicts `X @ coef_ + intercept_`.
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> "AveragedSGDRegressor":
        self._require(y)
        view = self._training_view(X, y, groups)
        targets = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        view.set_targets(column_or_1d(targets, warn=True))
        return self._fit(view, "sgd")

    def predict(self, X: Any) -> Floats:
        return self._fitted().predict(self._view(X))

    @property
    def coef_(self) -> Floats:
        return self._fitted().linear_map()[0].ravel()

    @property
    def intercept_(self) -> float:
        return float(self._fitted().linear_map()[1][0])


def load(path: FilePath) -> Union[MetricLearner, AveragedSGDClassifier, AveragedSGDRegressor]:
    """Reads a model file of `psdlab fit` or of `save`. A metric with classes gives a
    `MetricClassifier`. The classes are integers if all are written so, and else text."""
    model = Model.load(path)
    names, info = model.class_names(), model.info
    estimator: Union[MetricLearner, AveragedSGDClassifier, AveragedSGDRegressor]
    if info.type == b"metric":
        estimator = (MetricClassifier if names else MetricLearner)(info.method.decode())
    else:
        estimator = AveragedSGDClassifier() if names else AveragedSGDRegressor()
    are_integers = all(re.fullmatch("0|-?[1-9][0-9]{0,17}", name) for name in names)
    labels = np.array(names, dtype=object)
    estimator._adopt(model, labels.astype(np.int64) if are_integers else labels)
    return estimator
