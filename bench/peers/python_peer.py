"""Cross-validates a model of aisp, scikit-learn, LightGBM or PyOD and prints one line of JSON, with means over the folds.

Times are CPU seconds of fitting and predicting on one thread. Reading, imputing, scaling and numba's compilation are
not charged. A detector is fitted on the training rows of the commonest class; every other class is anomalous.

The package's adapter loads, seeds and creates each model. The calls are timed here, since through `-m python:` a peer
would be charged for the pipe and for our threshold's inner folds.
"""

import argparse
import io
import json
import os
import re
import sys
from pathlib import Path
from time import thread_time

# The numeric libraries read these as they load.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", NUMBA_NUM_THREADS="1")

sys.path.append(str(Path(__file__).parents[2] / "python"))
import adapter  # noqa: E402


def exit_as_missing(error):
    print(json.dumps({"missing": f"the Python package {error.name} is not installed"}))
    sys.exit()


try:
    import numpy as np
    from scipy.io.arff import loadarff
    from sklearn.impute import SimpleImputer
    from sklearn.metrics import roc_auc_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
except ModuleNotFoundError as error:
    exit_as_missing(error)

WARM_UP_ROWS = 300

SCALERS = {
    "none": "passthrough",
    "range": MinMaxScaler(),
    "cube": MinMaxScaler(clip=True),  # aisp draws its cells from the unit cube
    "standard": StandardScaler(),
}

# Name: class, role, scaling, settings.
MODELS = {
    "aisp-airs": ("aisp.csa.AIRS", "classifier", "cube", {"seed": 1}),
    "aisp-rnsa": ("aisp.nsa.RNSA", "classifier", "cube", {"seed": 1}),
    "aisp-v-detector": ("aisp.nsa.RNSA", "classifier", "cube", {"seed": 1, "algorithm": "V-detector"}),
    "aisp-rnsa-one-class": ("aisp.nsa.RNSA", "detector", "cube", {"seed": 1}),
    "aisp-v-detector-one-class": ("aisp.nsa.RNSA", "detector", "cube", {"seed": 1, "algorithm": "V-detector"}),
    "aisp-ainet": ("aisp.ina.AiNet", "clusterer", "cube", {"seed": 1}),
    "sklearn-knn": ("sklearn.neighbors.KNeighborsClassifier", "classifier", "range", {}),
    "sklearn-random-forest": ("sklearn.ensemble.RandomForestClassifier", "classifier", "none", {"random_state": 1}),
    "sklearn-logistic": ("sklearn.linear_model.LogisticRegression", "classifier", "standard", {"max_iter": 1000}),
    "sklearn-naive-bayes": ("sklearn.naive_bayes.GaussianNB", "classifier", "none", {}),
    "sklearn-svm": ("sklearn.svm.SVC", "classifier", "standard", {"probability": True, "random_state": 1}),
    "lightgbm-gradient-boosting": ("lightgbm.LGBMClassifier", "classifier", "none", {"n_jobs": 1, "verbose": -1}),
    "sklearn-isolation-forest": ("sklearn.ensemble.IsolationForest", "detector", "range", {"random_state": 1}),
    "pyod-knn": ("pyod.models.knn.KNN", "detector", "standard", {"method": "mean"}),
    "pyod-isolation-forest": ("pyod.models.iforest.IForest", "detector", "range", {"random_state": 1}),
    "pyod-lof": ("pyod.models.lof.LOF", "detector", "range", {}),
}


def read_table(path, target):
    """Features with nominal columns one-hot, and classes numbered from the commonest."""
    if path.endswith(".arff"):
        # SciPy keeps the padding before a nominal value.
        table = loadarff(io.StringIO(re.sub(r", +", ",", Path(path).read_text())))[0]
    else:
        table = np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")
    target = target or table.dtype.names[-1]
    columns = [table[name].reshape(-1, 1) for name in table.dtype.names if name != target]
    encoder = OneHotEncoder(sparse_output=False)
    features = np.hstack([c if c.dtype.kind in "fi" else encoder.fit_transform(c.astype(str)) for c in columns])
    _, labels, counts = np.unique(table[target], return_inverse=True, return_counts=True)
    return features.astype(float), np.argsort(np.argsort(-counts, kind="stable"))[labels]


def timed(function, *args, **options):
    start = thread_time()
    result = function(*args, **options)
    return result, thread_time() - start


def package_of(model):
    return type(model).__module__.split(".")[0]


def fit_seconds(model, *data):
    options = {"verbose": False} if package_of(model) == "aisp" else {}
    return timed(model.fit, *data, **options)[1]


def run_classifier(model, train, train_labels, test, test_labels):
    fit = fit_seconds(model, train, train_labels)
    auc = None
    if package_of(model) == "aisp":
        predicted, predict = timed(model.predict, test)
    else:
        scores, predict = timed(model.predict_proba, test)
        predicted = model.classes_[scores.argmax(axis=1)]
        if set(model.classes_) == set(test_labels) == {0, 1}:
            auc = roc_auc_score(test_labels, scores[:, 1])
    return np.mean(predicted == test_labels), auc, fit, predict


def run_detector(model, train, train_labels, test, test_labels):
    if package_of(model) == "aisp":
        fit = fit_seconds(model, train, train_labels)
        verdicts, predict = timed(model.predict, test)
        scores = verdicts.astype(str) == model.non_self_label
    else:
        fit = fit_seconds(model, train)
        scores, predict = timed(model.decision_function, test)
        if package_of(model) == "sklearn":
            scores = -scores
    anomalous = test_labels != 0
    return None, roc_auc_score(anomalous, scores) if len(set(anomalous)) == 2 else None, fit, predict


def run_clusterer(model, train, train_labels, test, test_labels):
    """Accuracy when each cluster answers with the commonest class of its training rows, which is not timed."""
    fit = fit_seconds(model, train)
    clusters, predict = timed(model.predict, test)
    train_clusters = model.predict(train)
    predicted = [np.bincount(train_labels[train_clusters == cluster], minlength=1).argmax() for cluster in clusters]
    return np.mean(predicted == test_labels), None, fit, predict


ROLES = {"classifier": run_classifier, "detector": run_detector, "clusterer": run_clusterer}


def warm_up_rows(labels):
    """A few rows of every class, since aisp's AIRS fails on a class of under five."""
    classes = np.unique(labels)
    size = max(10, WARM_UP_ROWS // len(classes))
    return np.concatenate([np.flatnonzero(labels == label)[:size] for label in classes])


def mean_where_defined(values):
    defined = [value for value in values if value is not None]
    return float(np.mean(defined)) if defined else None


def peak_bytes():
    """The process's peak resident size; None outside Linux. getrusage would count the parent's too."""
    status = Path("/proc/self/status")
    return 1024 * int(status.read_text().split("VmHWM:")[1].split()[0]) if status.exists() else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="an ARFF or CSV file")
    parser.add_argument("folds", help="a file with one fold number a row")
    parser.add_argument("count", type=int, help="how many of the folds to run")
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("--target", help="the class column (default: the last)")
    parser.add_argument("--params", type=json.loads, default={}, help="constructor arguments, as a JSON object")
    args = parser.parse_args()

    path, role, scaling, settings = MODELS[args.model]
    module, _, class_name = path.rpartition(".")
    try:
        adapter.load(sys.path[0], module, class_name)
    except ModuleNotFoundError as error:
        exit_as_missing(error)
    features, labels = read_table(args.data, args.target)
    fold_of_row = np.loadtxt(args.folds, dtype=int)
    if len(fold_of_row) != len(labels):
        parser.error(f"{len(fold_of_row)} fold numbers for {len(labels)} rows")

    def evaluate(train_rows, test_rows):
        if role == "detector":
            train_rows = train_rows[labels[train_rows] == 0]
        prepare = make_pipeline(SimpleImputer(), SCALERS[scaling])
        train = np.ascontiguousarray(prepare.fit_transform(features[train_rows]))
        test = np.ascontiguousarray(prepare.transform(features[test_rows]))
        adapter.create(settings | args.params, seed=1)
        return ROLES[role](adapter.model, train, labels[train_rows], test, labels[test_rows])

    sample = warm_up_rows(labels)
    evaluate(sample, sample)
    folds = np.unique(fold_of_row)[: args.count]
    results = [evaluate(np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)) for fold in folds]
    means = zip(("accuracy", "auc", "fitSeconds", "predictSeconds"), map(mean_where_defined, zip(*results)))
    print(json.dumps({"folds": len(results), **dict(means), "peakBytes": peak_bytes()}))


if __name__ == "__main__":
    main()
