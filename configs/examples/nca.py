"""scikit-learn's Neighbourhood Components Analysis, as a method of psdlab."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.neighbors import NeighborhoodComponentsAnalysis

job = Path(sys.argv[1])
task = json.loads((job / "task.json").read_text())
train = np.loadtxt(job / "train.csv", delimiter=",", ndmin=2)
labels = np.loadtxt(job / "labels.csv", dtype=int)

started = time.process_time()
nca = NeighborhoodComponentsAnalysis(task["rank"], random_state=task["seed"], **task["params"])
nca.fit(train, labels)

(job / "seconds.txt").write_text(str(time.process_time() - started))
np.savetxt(job / "factor.csv", nca.components_.T, delimiter=",")
