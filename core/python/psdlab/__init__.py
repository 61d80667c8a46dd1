"""Metric learning and averaged SGD, as scikit-learn estimators over libpsdlab."""

from ._estimators import (AveragedSGDClassifier, AveragedSGDRegressor, MetricClassifier,
                          MetricLearner, load)
from ._library import methods
from ._results import Results, results

__all__ = ["AveragedSGDClassifier", "AveragedSGDRegressor", "MetricClassifier", "MetricLearner",
           "Results", "load", "methods", "results"]
