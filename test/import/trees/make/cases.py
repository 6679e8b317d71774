"""What the scripts beside this one share: seeded data, awkward rows, and the files of a case."""
import argparse
import json
import math
from pathlib import Path

import numpy as np

parser = argparse.ArgumentParser(description="Trains models, and records what the real library gives for awkward rows.")
parser.add_argument("--all", type=Path, metavar="FOLDER", help="write every case there, larger, in place of the fixtures")
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()

FOLDER = arguments.all or Path(__file__).parent.parent / "fixtures"
ROUNDS, DEPTH, ROWS = (12, 5, 300) if arguments.all else (2, 2, 24)
FEATURES, CATEGORICAL = 4, [1, 3]
random = np.random.RandomState(arguments.seed)


def wanted(name, fixtures):
    """Whether to make the case. Each starts from the seed, so that adding one changes no other."""
    random.seed(arguments.seed)
    return bool(arguments.all) or name in fixtures


def sample(missing=True):
    """Features 1 and 3 hold category codes, and feature 2 many zeros. Gives them with a real signal."""
    x = random.randn(400, FEATURES).round(2)
    x[:, 1], x[:, 3] = random.randint(0, 5, len(x)), random.randint(0, 40, len(x))
    x[random.rand(len(x)) < 0.3, 2] = 0
    signal = x[:, 0] + (x[:, 1] % 2) - x[:, 2] + 1.5 * (x[:, 3] % 3 == 0) + 0.2 * random.randn(len(x))
    if missing:
        x[random.rand(*x.shape) < 0.1] = np.nan
    return x, signal


def labels(signal, kind):
    rank = signal.argsort().argsort() / len(signal)
    return {
        "real": signal,
        "positive": np.exp(signal / 2),
        "unit": rank,
        "binary": (rank > 0.7).astype(int),
        "classes": (3 * rank**2).astype(int),
        "pair": np.stack([signal, np.abs(signal)], axis=1),
        "flags": np.stack([rank > 0.7, rank < 0.4], axis=1).astype(int),
    }[kind]


def awkward_rows(x, splits, strays=(np.nan, np.nan, 0, -0.5, -1, 1e-36, 2.7, 41, 64, 1e6, 1e10)):
    """Rows of x, with values at and beside the thresholds in `splits`, missing values and unseen categories."""
    rows = x[random.randint(len(x), size=ROWS)].copy()
    splits = [(feature, at) for feature, at in splits if abs(at) < 1e30]
    for row in rows:
        if strays:
            row[random.randint(len(row))] = random.choice(strays)
        for _ in range(2 if splits else 0):
            feature, at = splits[random.randint(len(splits))]
            kind = [np.float32, np.float64][random.randint(2)]
            row[feature] = np.nextafter(kind(at), kind(random.choice([-np.inf, at, at, np.inf])))
    return rows


def plain(values):
    values = np.asarray(values)
    data = [None if isinstance(v, float) and math.isnan(v) else v for v in values.ravel().tolist()]
    return {"shape": list(values.shape), "data": data}


def model_path(name):
    FOLDER.mkdir(parents=True, exist_ok=True)
    return FOLDER / name


def write_rows(name, inputs, outputs):
    rows = {key: {n: plain(v) for n, v in tensors.items()} for key, tensors in (("inputs", inputs), ("outputs", outputs))}
    model_path(f"{name}.rows.json").write_text(json.dumps(rows, separators=(",", ":")) + "\n")
