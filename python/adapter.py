"""Runs Python models for aisbench, which decides everything else: see src/experiment/python.

A request is a line of JSON on standard input, followed by `bytes` bytes of float64 rows. The reply is a line of JSON.
"""

import ast
import base64
import ctypes
import importlib
import importlib.metadata
import inspect
import json
import os
import platform
import queue
import random
import signal
import sys
import sysconfig
import threading
import traceback

METHODS = ("fit", "predict", "predict_proba", "decision_function", "score_samples")
STANDARD_LIBRARY = os.path.dirname(os.__file__), sysconfig.get_path("stdlib")

factory = None
model = None
installed = set(sys.modules)


def is_package(path):
    return "site-packages" in path or "dist-packages" in path


def is_local(path):
    return path.endswith(".py") and path != __file__ and not is_package(path) and not path.startswith(STANDARD_LIBRARY)


def file_of(module):
    return str(getattr(module, "__dict__", {}).get("__file__") or "")


def local_modules():
    """The loaded modules that are the user's own files, by name."""
    new = sys.modules.keys() - installed
    installed.update(name for name in new if not is_local(file_of(sys.modules[name])))
    return {name: sys.modules[name] for name in sorted(new - installed)}


def packages_used_by(module):
    names = set()
    for value in vars(module).values():
        if inspect.ismodule(value):
            names.add(value.__name__)
        elif inspect.isclass(value) or inspect.isfunction(value):
            names.add(str(value.__module__))
    return {name.split(".")[0] for name in names}


def versions_of(names):
    versions = {"python": platform.python_version()}
    for name in sorted(names):
        package = sys.modules.get(name)
        if is_package(file_of(package)):
            versions[name] = str(getattr(package, "__version__", None) or distribution_version(name))
    return versions


def distribution_version(name):
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return "unknown"


def parameters_of(function):
    """The names that it takes, and whether it takes any others too."""
    parameters = inspect.signature(function).parameters.values()
    names = [one.name for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    return names, any(one.kind == one.VAR_KEYWORD for one in parameters)


def load(folder, module, name):
    """Imports a class. The user's own files run again, so that nothing in them outlives a job."""
    global factory, model
    import numpy  # noqa: F401

    factory = model = None
    for old in local_modules():
        del sys.modules[old]
    sys.path[0] = folder
    factory = getattr(importlib.import_module(module), name)
    classes = getattr(factory, "__mro__", (factory,))
    names, takes_any = parameters_of(factory)
    for parent in classes[1:-1] if takes_any else ():
        names += parameters_of(parent.__init__)[0]
    own = local_modules().values()
    packages = [one.__module__.split(".")[0] for one in classes]
    # Of an installed package's many imports, these bear on its results.
    numeric = packages_used_by(inspect.getmodule(factory) or sys) & {"scipy", "sklearn"}
    return {
        "parameters": names,
        "takesAny": takes_any,
        "packages": packages,
        "versions": versions_of({"numpy", *packages, *numeric}.union(*map(packages_used_by, own))),
        "files": [__file__, *map(file_of, own)],
    }


def literal(value):
    """Text that spells a Python value, such as None, 1.0 or (50, 50), as that value."""
    try:
        return ast.literal_eval(value) if isinstance(value, str) else value
    except (ValueError, SyntaxError):
        return value


def create(params, seed):
    global model
    import numpy

    random.seed(seed)
    numpy.random.seed(seed)
    model = factory(**{key: literal(value) for key, value in params.items()})
    return {
        "bases": [f"{one.__module__.split('.')[0]}.{one.__name__}" for one in type(model).__mro__],
        "methods": {name: parameters_of(getattr(model, name))[0] for name in METHODS if hasattr(model, name)},
    }


def as_frame(rows, columns):
    import numpy
    import pandas

    def series(values, categories=None, gap=None, **_):
        if categories is None:
            return values
        codes = numpy.nan_to_num(values, nan=-1).astype(int)
        column = pandas.Categorical.from_codes(codes, categories).reorder_categories(sorted(categories))
        return column if gap is None else column.add_categories([gap]).fillna(gap)

    return pandas.DataFrame({column["name"]: series(rows[:, at], **column) for at, column in enumerate(columns)})


def call(method, data, shape, options, columns=None, labels=None):
    import numpy

    rows = numpy.frombuffer(data).reshape(shape)
    rows = rows if columns is None else as_frame(rows, columns)
    result = getattr(model, method)(rows, *([] if labels is None else [numpy.array(labels)]), **options)
    if method == "fit":
        return {"classes": numpy.asarray(getattr(model, "classes_", [])).tolist()}
    return {"values": base64.b64encode(numpy.asarray(result, dtype=float).tobytes()).decode()}


def describe(error):
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_local(frame.filename)]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def read_requests(pipe, requests):
    """Runs in a thread, so that a busy model still ends when aisbench does."""
    try:
        for line in pipe:
            request = json.loads(line)
            if "bytes" in request:
                request["data"] = bytearray(request.pop("bytes"))
                pipe.readinto(request["data"])
            requests.put(request)
    finally:
        os._exit(0)


def main():
    # Compiled code that holds the interpreter's lock would block that thread. Linux can end the process regardless.
    if sys.platform == "linux":
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The pipes move out of a model's reach: it reads nothing, and what it prints goes to standard error.
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests = queue.Queue()
    threading.Thread(target=read_requests, args=(incoming, requests), daemon=True).start()
    actions = {"load": load, "create": create, "call": call}
    while True:
        request = requests.get()
        try:
            reply = json.dumps(actions[request.pop("action")](**request))
        except BaseException as error:
            reply = json.dumps({"error": describe(error)})
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    main()
