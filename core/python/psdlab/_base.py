"""What all the estimators do, in scikit-learn's terms."""

import numbers
from collections.abc import Mapping
from typing import Any, ClassVar, Optional, TypeVar, Union

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ._data import View, is_frame
from ._model import FilePath, Model

Settings = Optional[Mapping[str, object]]
Seed = Union[None, int, np.random.RandomState]
Self = TypeVar("Self", bound="Estimator")


def _as_text(value: object) -> str:
    values = value if isinstance(value, (list, tuple, np.ndarray)) else [value]
    return ", ".join(map(str, values))


class Estimator(BaseEstimator):
    # These parameters are keys of the same name.
    _keys: ClassVar[tuple[str, ...]]
    # Validation takes further fits, which only calibrated probabilities need.
    _defaults: ClassVar[dict[str, object]] = {"validate": "no"}
    settings: Settings
    random_state: Seed

    def _more_tags(self) -> dict[str, bool]:
        return {"allow_nan": True, "requires_y": True}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        return tags

    def set_params(self: Self, **params: Any) -> Self:
        """Also takes `settings__KEY`, so that a grid search can vary one of the method's keys."""
        keys = {name.removeprefix("settings__"): params.pop(name)
                for name in list(params) if name.startswith("settings__")}
        super().set_params(**params)
        if keys:
            self.settings = {**(self.settings or {}), **keys}
        return self

    def _seed(self) -> Optional[int]:
        state = self.random_state
        if state is None:
            return None
        if isinstance(state, numbers.Integral) and int(state) >= 0:
            return int(state)
        return int(check_random_state(state).randint(2**31))

    def _require(self, y: Any) -> None:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is "
                             "None")

    def _training_view(self, X: Any, y: Any, groups: Any) -> View:
        for name, dtype in X.dtypes.items() if is_frame(X) else ():
            if dtype.kind in "mM":
                raise TypeError(f"the column {name!r} holds times; drop it, or make it numbers")
        view = View(X)
        if groups is not None:
            view.set_groups(groups)
        view.set_label_name(getattr(y, "name", None))
        return view

    def _show_classes(self, view: View, y: Any) -> NDArray[Any]:
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_classification_targets(y)
        classes: NDArray[Any]
        classes, places = np.unique(y, return_inverse=True)
        view.set_classes(classes, places)
        return classes

    def _fit(self: Self, view: View, method: Optional[str], labels: Any = ()) -> Self:
        keys = {key: getattr(self, key) for key in self._keys if getattr(self, key) is not None}
        if twice := keys.keys() & (self.settings or {}).keys():
            raise ValueError(f"{min(twice)} is given both as a parameter and in settings")
        settings = [f"{key}={_as_text(value)}"
                    for key, value in {**self._defaults, **keys, **(self.settings or {})}.items()]
        self._adopt(Model.fit(view, method, settings, self._seed()), np.asarray(labels))
        return self

    def _adopt(self, model: Model, labels: NDArray[Any]) -> None:
        """`labels` are the model's classes, in its own order."""
        self._model, self._labels = model, labels
        self.method_: str = model.info.method.decode()
        self.remarks_: str = model.info.remarks.decode()
        held = model.info.held_out
        self.held_out_ = {name: getattr(held, name) for name, *_ in held._fields_ if held.rows}
        self.n_features_in_: int = model.info.column_count
        for name in "feature_names_in_", "classes_":
            self.__dict__.pop(name, None)
        if names := model.column_names():
            self.feature_names_in_ = np.array(names, dtype=object)
        if len(labels):
            self.classes_ = np.sort(labels)

    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self._model

    def _view(self, X: Any) -> View:
        # A model with categories takes an array's numbers as their values.
        view = View(X, as_columns=self._fitted().info.dim != self.n_features_in_)
        by_name = view.data.columns and view.data.columns[0].name and hasattr(
            self, "feature_names_in_")
        if view.data.columns and view.data.columns[0].name and not by_name and is_frame(X) and (
                set(X.columns) == set(range(view.width))):
            raise ValueError("the model takes columns by position, but those of X are reordered")
        if view.width != self.n_features_in_ and not by_name:
            raise ValueError(f"X has {view.width} features, but {type(self).__name__} is expecting "
                             f"{self.n_features_in_} features as input.")
        return view

    def _predict_classes(self, X: Any) -> NDArray[Any]:
        places = self._fitted().predict(self._view(X)).astype(np.intp)
        return np.take(self._labels, places)

    def _predict_probabilities(self, X: Any) -> NDArray[np.float64]:
        return np.take(self._fitted().probabilities(self._view(X)), np.argsort(self._labels), 1)

    def save(self, path: FilePath) -> None:
        """Writes the model file that `psdlab predict` and `psdlab.load` read."""
        self._fitted().save(path)
