"""What a user of pandas and scikit-learn would write in place of psdlab's commands.

Each takes CSV without a header and with the label last, and imports only what it needs."""

import pickle
import sys
from pathlib import Path
from typing import Any, Callable

import pandas


def read(data: str) -> tuple[Any, Any]:
    table = pandas.read_csv(data, header=None, dtype=float).to_numpy()
    return table[:, :-1], table[:, -1].astype(int)


def classifier(method: str, rank: str = "0") -> Any:
    from sklearn.decomposition import PCA
    from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    steps = {"euclidean": [StandardScaler()], "pca": [StandardScaler(), PCA(int(rank))],
             "nca": [NeighborhoodComponentsAnalysis(int(rank), random_state=1)]}
    return make_pipeline(*steps[method], KNeighborsClassifier(5))


def info(data: str) -> None:
    table = pandas.read_csv(data, header=None)
    print("rows", len(table))
    print(table.isna().sum(), table.min(), table.max(), table.iloc[:, -1].value_counts())


def fit(data: str, model: str, method: str, rank: str) -> None:
    Path(model).write_bytes(pickle.dumps(classifier(method, rank).fit(*read(data))))


def fit_linear(data: str, model: str) -> None:
    from sklearn.linear_model import SGDClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    sgd = SGDClassifier(loss="log_loss", average=True, max_iter=2, tol=None, random_state=1)
    Path(model).write_bytes(pickle.dumps(make_pipeline(StandardScaler(), sgd).fit(*read(data))))


def fit_svm(data: str, model: str) -> None:
    """The grid's widths lie around the default one, for standardised rows."""
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    rows, labels = read(data)
    grid = {"C": [1, 10, 100], "gamma": [factor / rows.shape[1] for factor in (0.25, 1, 4)]}
    search = make_pipeline(StandardScaler(), GridSearchCV(SVC(), grid, cv=3))
    Path(model).write_bytes(pickle.dumps(search.fit(rows, labels)))


def predict(model: str, data: str) -> None:
    predicted = pickle.loads(Path(model).read_bytes()).predict(read(data)[0])
    print("\n".join(map(str, predicted.tolist())))


def run(data: str, repeats: str) -> None:
    """The search uses all cores by itself, so the folds need no processes of their own."""
    from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

    folds = RepeatedStratifiedKFold(n_splits=2, n_repeats=int(repeats), random_state=1)
    print(1 - cross_val_score(classifier("euclidean"), *read(data), cv=folds).mean())


if __name__ == "__main__":
    commands: list[Callable[..., None]] = [info, fit, fit_linear, fit_svm, predict, run]
    {command.__name__: command for command in commands}[sys.argv[1]](*sys.argv[2:])
