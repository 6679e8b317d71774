"""Writes made-up rows, and what scikit-learn, fairlearn and SciPy find on them. Run it in this folder."""

import json

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame, selection_rate
from scipy.stats import binomtest
from sklearn import metrics as sk

random = np.random.default_rng(7)
ROWS = 300


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)


rows = pd.DataFrame(
    {
        "id": range(ROWS),
        "sex": random.choice(["f", "m"], ROWS),
        "age": random.integers(18, 70, ROWS),
        "weight": random.integers(1, 5, ROWS),
        "sick": (random.random(ROWS) < 0.3).astype(int),
        "kind": random.integers(0, 4, ROWS),
        "price": random.normal(100, 20, ROWS).round(1),
    }
)
# Two places make many ties.
risk, old_risk = (np.clip(0.3 + gain * rows.sick + random.normal(0, 0.2, ROWS), 0, 1).round(2) for gain in (0.3, 0.2))
chances = softmax(random.normal(0, 1, (ROWS, 4)) + 1.5 * np.eye(4)[rows.kind]).round(2)
guess = (rows.price + random.normal(0, 8, ROWS)).round(1)
answer, old_answer, best = (risk > 0.4).astype(int), (old_risk > 0.4).astype(int), chances.argmax(axis=1)
band = pd.cut(rows.age, [0, 30, 50, 99], right=False)


def case(value, ones=None, count=None, **metric):
    exact = binomtest(int(ones), int(count)).proportion_ci(method="exact") if count else None
    return {"metric": metric, "estimate": float(value), **({"lower": exact.low, "upper": exact.high} if exact else {})}


def by(metric, column):
    return MetricFrame(metrics=metric, y_true=rows.sick, y_pred=answer, sensitive_features=column)


def calibration_error(truth, chance):
    return (truth - chance).groupby(np.minimum(np.floor(10 * chance), 9)).sum().abs().sum() / len(truth)


tn, fp, fn, tp = sk.confusion_matrix(rows.sick, answer).ravel()
y, weights = rows.sick, {"sample_weight": rows.weight}
lowest_auc = min(sk.roc_auc_score(y[band == each], risk[band == each]) for each in band.unique())
studies = {
    "binary": [
        case(sk.accuracy_score(y, answer), tp + tn, ROWS, metric="accuracy"),
        case(sk.zero_one_loss(y, answer), fp + fn, ROWS, metric="error"),
        case(selection_rate(y, answer), tp + fp, ROWS, metric="selection-rate"),
        case(sk.recall_score(y, answer), tp, tp + fn, metric="sensitivity"),
        case(sk.recall_score(y, answer, pos_label=0), tn, tn + fp, metric="specificity"),
        case(fp / (tn + fp), fp, tn + fp, metric="false-positive-rate"),
        case(sk.precision_score(y, answer), tp, tp + fp, metric="precision"),
        case(sk.precision_score(y, answer, pos_label=0), tn, tn + fn, metric="npv"),
        case(sk.f1_score(y, answer), metric="f1"),
        case(sk.balanced_accuracy_score(y, answer), metric="balanced-accuracy"),
        case(sk.roc_auc_score(y, risk), metric="auc"),
        case(sk.roc_auc_score(1 - y, -risk), metric="auc", **{"class": 0}),
        case(sk.brier_score_loss(y, risk), metric="brier"),
        case(calibration_error(y, risk), metric="calibration-error"),
        case(by(sk.recall_score, rows.sex).group_min(), metric="recall", by=["sex"]),
        case(by(sk.recall_score, band).difference(), metric="recall", by=["age"], across="gap"),
        case(by(selection_rate, rows.sex).ratio(), metric="selection-rate", by=["sex"], across="ratio"),
        case(
            by(sk.zero_one_loss, pd.DataFrame({"sex": rows.sex, "age": band})).group_max(),
            metric="error",
            by=["sex", "age"],
        ),
        case(lowest_auc, metric="auc", by=["age"]),
        case(sk.accuracy_score(answer, old_answer), (answer == old_answer).sum(), ROWS, metric="agreement"),
        case(sk.recall_score(y, answer) - sk.recall_score(y, old_answer), metric="recall", versus="champion"),
        case(sk.f1_score(y, answer) - sk.f1_score(y, old_answer), metric="f1", versus="champion"),
        case(sk.roc_auc_score(y, risk) - sk.roc_auc_score(y, old_risk), metric="auc", versus="champion"),
        case(sk.brier_score_loss(y, risk) - sk.brier_score_loss(y, old_risk), metric="brier", versus="champion"),
    ],
    "weighted": [
        case(sk.accuracy_score(y, answer, **weights), metric="accuracy"),
        case(sk.precision_score(y, answer, **weights), metric="precision"),
        case(sk.f1_score(y, answer, **weights), metric="f1"),
        case(sk.brier_score_loss(y, risk, **weights), metric="brier"),
        case(
            sk.recall_score(y, answer, **weights) - sk.recall_score(y, old_answer, **weights),
            metric="recall",
            versus="champion",
        ),
    ],
    "multiclass": [
        case(sk.accuracy_score(rows.kind, best), metric="accuracy"),
        case(sk.top_k_accuracy_score(rows.kind, chances, k=2), metric="top-k", k=2),
        case(sk.balanced_accuracy_score(rows.kind, best), metric="balanced-accuracy"),
        case(sk.f1_score(rows.kind, best, average="macro"), metric="macro-f1"),
        case(sk.precision_score(rows.kind, best, average=None)[2], metric="precision", **{"class": 2}),
        case(sk.roc_auc_score(rows.kind == 3, chances[:, 3]), metric="auc", **{"class": 3}),
        case(sk.brier_score_loss(rows.kind == 0, chances[:, 0]), metric="brier", **{"class": 0}),
    ],
    "regression": [
        case(sk.mean_absolute_error(rows.price, guess), metric="mae"),
        case(sk.root_mean_squared_error(rows.price, guess), metric="rmse"),
        case((abs(guess - rows.price) <= 5).mean(), metric="within", absolute=5),
        case((abs(guess - rows.price) <= 0.1 * rows.price).mean(), metric="within", relative=0.1),
    ],
    "interval": [case(rows.price.between(guess.round() - 9, guess.round() + 9).mean(), metric="coverage")],
}
tables = {
    "rows": rows,
    "risk": pd.DataFrame({"score": risk}),
    "oldRisk": pd.DataFrame({"score": old_risk}),
    "chances": pd.DataFrame(chances).add_prefix("prob_"),
    "guess": pd.DataFrame({"prediction": guess}),
    "ends": pd.DataFrame({"low": guess.round() - 9, "high": guess.round() + 9}),
}
with open("recorded.json", "w") as file:
    json.dump({"tables": {name: table.to_csv(index=False) for name, table in tables.items()}, "studies": studies}, file)
