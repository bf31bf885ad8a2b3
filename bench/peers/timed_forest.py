"""A small forest that reports its process's CPU time. As a script, it runs the same jobs without aisbench."""

import os
import sys
import time

import numpy as np
from sklearn.ensemble import RandomForestClassifier


class TimedForest(RandomForestClassifier):
    def predict(self, X):
        predicted = super().predict(X)
        print("python seconds", os.getpid(), time.process_time(), file=sys.stderr)
        return predicted


if __name__ == "__main__":
    table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, dtype=str)
    rows, labels = table[:, :-1].astype(float), np.unique(table[:, -1], return_inverse=True)[1]
    for job in range(int(sys.argv[2])):
        is_test = np.arange(len(rows)) % 10 == job % 10
        forest = TimedForest(10, random_state=job).fit(rows[~is_test], labels[~is_test])
        forest.predict_proba(rows[is_test])
        forest.predict(rows[is_test])
