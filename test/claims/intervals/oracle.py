"""Writes oracle.json: the results of the studies in scripts/vectors/planned.ts, from the rows themselves.

Estimates are scikit-learn's where it has the metric, and limits on rates are SciPy's beta quantiles.
Usage: python oracle.py > oracle.json
"""

import json
import math

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from sklearn import metrics as sk


def made_up(regression=False):
    state = 2024

    def draw():
        nonlocal state
        state = state * 48271 % 2147483647
        return state / 2147483647

    def guess(label, noise):
        if regression:
            return label + 20 * noise * (draw() - 0.5)
        return math.floor(100 * ((1 - noise) * label + noise * draw()) + 0.5) / 100

    rows = []
    for index in range(400):
        y = 20 + 40 * draw() if regression else int(draw() < 0.3)
        p, old = guess(y, 0.6), guess(y, 0.75)
        sex = "X" if index < 4 else "F" if draw() < 0.4 else "M"
        rows.append((y, p, old, sex, index // 2, 1 + index % 4, 1))
    return pd.DataFrame(rows, columns=["y", "p", "old", "sex", "household", "weight", "copies"])


def rate_limit(k, n, eta):
    return 1.0 if k == n else stats.beta.isf(eta, k + 1, n - k)


def mean_limit(mu, v, n, eta):
    c, p = mu - v / (1 - mu), v / (v + (1 - mu) ** 2)
    q = optimize.brentq(lambda q: n * (special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q)) + math.log(eta), p, 1 - 1e-15)
    return c + (1 - c) * q


# A quantity is a function from eta to its (lower, upper).
def moments(mu, v, n):
    return lambda eta: (1 - mean_limit(1 - mu, v, n, eta), mean_limit(mu, v, n, eta))


def counts_as(rows):
    return len(rows) ** 2 // int(rows.copies.sum())


def rate(rows, x):
    n, fewer = len(rows), counts_as(rows)

    def limit(k, eta):
        return max(rate_limit(k, n, eta), rate_limit(-(-k * fewer // n), fewer, eta))

    return lambda eta: (1 - limit(n - int(x.sum()), eta), limit(int(x.sum()), eta))


def mapped(f, q):
    return lambda eta: tuple(f(end) for end in q(eta))


def opposed(f, a, b):
    return lambda eta: (f(a(eta / 2)[0], b(eta / 2)[1]), f(a(eta / 2)[1], b(eta / 2)[0]))


def minus(a, b):
    return opposed(lambda x, y: x - y, a, b)


def share(a, b):
    return opposed(lambda x, y: x / (x + y), a, b)


def least(qs):
    return lambda eta: (min(q(eta)[0] for q in qs), min(q(eta / len(qs))[1] for q in qs))


def greatest(qs):
    return lambda eta: (max(q(eta / len(qs))[0] for q in qs), max(q(eta)[1] for q in qs))


def average(a, b):
    return lambda eta: tuple((x + y) / 2 for x, y in zip(a(eta / 2), b(eta / 2)))


def signed(q):
    return mapped(lambda x: 2 * x - 1, q)


def paired(rows, own, old):
    q, p = rate(rows, own != old), signed(rate(rows[own != old], own[own != old]))

    def ends(eta):
        products = [[side * end for end in q(eta / 10)] for side in p(0.9 * eta)]
        return min(products[0]), max(products[1])

    return ends


def ranking(rows, kernel):
    few, many = rows[rows.y == 1], rows[rows.y == 0]
    g, size = kernel(few, many), len(many)
    r = max(1, min(size // len(few), counts_as(many) // counts_as(few)))
    s, t = g.sum(1), (g * g).sum(1)
    v = np.mean(t / (r * size) + (1 - 1 / r) * (s * s - t) / (size * (size - 1))) - g.mean() ** 2
    return lambda eta: moments(g.mean(), v, min(counts_as(few), counts_as(many)))(eta / math.e)


def misranked(column):
    return lambda few, many: (np.sign(many[column].to_numpy() - few[column].to_numpy()[:, None]) + 1) / 2


def study(rows, mode="", eta=0.025):
    """A function that makes a leaf of some of the rows, and one that makes a result."""

    def plain(part, x):
        values = x.groupby(part.household).mean() if mode == "units" else x
        return moments(values.mean(), values.var(ddof=0), len(values) if mode == "units" else counts_as(part))

    def leaf(x, given=None):
        part, x = (rows, x) if given is None else (rows[given], x[given])
        if mode == "weights":
            return share(plain(part, part.weight / 4 * x), plain(part, part.weight / 4 * (1 - x)))
        return rate(part, x) if x.dtype == bool and not mode else plain(part, x.astype(float))

    def result(estimate, quantity):
        lower, upper = quantity(eta)
        return {"estimate": estimate, "lower": lower, "upper": upper}

    return leaf, result


def f1(leaf, y, a):
    return mapped(lambda j: 2 * j / (1 + j), leaf(y == a, y | a))


def rates(rows, mode="", eta=0.025):
    leaf, result = study(rows, mode, eta)
    y, a, old = rows.y == 1, rows.p > 0.5, rows.old > 0.5
    weight = rows.weight if mode == "weights" else None

    def score(f, given=None, answer=a, **options):
        """scikit-learn knows no units, but a weight of 1 over a unit's rows that meet the condition is the same."""
        keep = rows.index >= 0 if given is None else given
        w = 1 / rows.household.map(rows.household[keep].value_counts()).fillna(1) if mode == "units" else weight
        return f(y, answer, sample_weight=w, **options)

    recall, specificity = score(sk.recall_score, y), score(sk.recall_score, ~y, pos_label=False)
    by_sex = [y & (rows.sex == sex) for sex in "FM"]
    recalls = [
        score(
            lambda t, p, sample_weight, g=g: sk.recall_score(
                t[g], p[g], sample_weight=None if sample_weight is None else sample_weight[g]
            ),
            g,
        )
        for g in by_sex
    ]
    against = signed(leaf((1 + (y == a).astype(int) - (y == old).astype(int)) / 2)) if mode else paired(rows, y == a, y == old)
    return [
        result(score(sk.accuracy_score), leaf(y == a)),
        result(recall, leaf(a, y)),
        result(specificity, leaf(~a, ~y)),
        result(score(sk.precision_score, a), leaf(y, a)),
        result(score(sk.f1_score, y | a), f1(leaf, y, a)),
        result((recall + specificity) / 2, average(leaf(a, y), leaf(~a, ~y))),
        result(score(sk.brier_score_loss, answer=rows.p), leaf((rows.p - rows.y) ** 2)),
        result(min(recalls), least([leaf(a, g) for g in by_sex])),
        result(score(sk.accuracy_score) - score(sk.accuracy_score, answer=old), against),
    ]


def auc(rows):
    ends = ranking(rows, misranked("p"))
    return study(rows)[1](sk.roc_auc_score(rows.y, rows.p), lambda eta: (1 - ends(eta)[1], 1 - ends(eta)[0]))


def binary(rows):
    leaf, result = study(rows)
    y, a, old = rows.y == 1, rows.p > 0.5, rows.old > 0.5
    sexes = [rows.sex == sex for sex in "FM"]
    tpr, fpr, brier = a[y].mean(), a[~y].mean(), sk.brier_score_loss(y, rows.p)
    gaps = (rows.y - rows.p).groupby(np.minimum(9, np.floor(10 * rows.p))).sum().abs().sum() / len(rows)
    calibration = signed(moments((1 + gaps) / 2, brier / 4, len(rows)))

    def weighed(pi, first, second):
        return share(mapped(lambda x: pi * x, first), mapped(lambda x: (1 - pi) * x, second))

    recalls, selections = [leaf(a, y & g) for g in sexes], [leaf(a, g) for g in sexes]
    selected = [a[g].mean() for g in sexes]
    return [
        *rates(rows),
        auc(rows),
        result(gaps, lambda eta: (max(0, calibration(eta / 1024)[0]), calibration(eta)[1])),
        result(0.98 * (1 - fpr) / (0.98 * (1 - fpr) + 0.02 * (1 - tpr)), weighed(0.98, leaf(~a, ~y), leaf(~a, y))),
        result(0.02 * tpr / (0.02 * tpr + 0.98 * fpr), weighed(0.02, leaf(a, y), leaf(a, ~y))),
        result(max((y != a)[g].mean() for g in sexes), greatest([leaf(y != a, g) for g in sexes])),
        result(np.ptp([a[y & g].mean() for g in sexes]), mapped(lambda x: max(0, x), minus(greatest(recalls), least(recalls)))),
        result(min(selected) / max(selected), opposed(lambda x, z: min(1, x / z), least(selections), greatest(selections))),
        result(
            sk.roc_auc_score(y, rows.p) - sk.roc_auc_score(y, rows.old),
            signed(ranking(rows, lambda *both: (1 - misranked("p")(*both) + misranked("old")(*both)) / 2)),
        ),
        result(
            brier - sk.brier_score_loss(y, rows.old), signed(leaf((1 + (rows.p - rows.y) ** 2 - (rows.old - rows.y) ** 2) / 2))
        ),
        result(sk.f1_score(y, a) - sk.f1_score(y, old), minus(f1(leaf, y, a), f1(leaf, y, old))),
        result(sk.zero_one_loss(y, a) - sk.zero_one_loss(y, old), paired(rows, y != a, y != old)),
        result(sk.accuracy_score(old, a), leaf(a == old)),
        result(sk.f1_score(y, a, average="macro"), average(f1(leaf, y, a), f1(leaf, ~y, ~a))),
    ]


def regression(rows, scale=7):
    leaf, result = study(rows)
    error, old = (rows.p - rows.y).abs(), (rows.old - rows.y).abs()
    assert error.max() <= scale < old.max()
    own, capped = error / scale, np.minimum(1, old / scale)
    mae, rmse = sk.mean_absolute_error, sk.root_mean_squared_error
    sexes = [rows.sex == sex for sex in "FM"]

    def scaled(q):
        return mapped(lambda x: scale * x, q)

    def root(x):
        return scaled(mapped(math.sqrt, leaf(x**2)))

    return [
        result(mae(rows.y, rows.p), scaled(leaf(own))),
        result(rmse(rows.y, rows.p), root(own)),
        result((error <= 3).mean(), leaf(error <= 3)),
        {**result(mae(rows.y, rows.p) - mae(rows.y, rows.old), scaled(signed(leaf((1 + own - capped) / 2)))), "lower": None},
        {**result(rmse(rows.y, rows.p) - rmse(rows.y, rows.old), minus(root(own), root(capped))), "lower": None},
        result(max(error[g].mean() for g in sexes), greatest([scaled(leaf(own, g)) for g in sexes])),
    ]


rows, numbers = made_up(), made_up(regression=True)
copies = np.where(rows.index < 100, 3, 1)
repeated = rows.assign(copies=copies).loc[rows.index.repeat(copies)].reset_index(drop=True)
leaf, result = study(rows)
passed = (rows.y == 1) == (rows.p > 0.5)
studies = {
    "binary": binary(rows),
    "repeats": [*rates(repeated), auc(repeated)],
    "units": rates(rows, "units", 0.1 / 6),
    "weights": rates(rows, "weights"),
    "regression": regression(numbers),
    "unscaled": [{"estimate": regression(numbers)[at]["estimate"], "lower": None, "upper": None} for at in (0, 1, 3)],
    "graded": [result(passed.mean(), leaf(passed)), result(rows.p.mean(), leaf(rows.p))],
}
lines = (
    f' "{name}": [\n' + ",\n".join(f"  {json.dumps(each)}" for each in results) + "\n ]" for name, results in studies.items()
)
print("{\n" + ",\n".join(lines) + "\n}")
