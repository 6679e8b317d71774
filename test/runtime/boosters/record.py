"""Records what XGBoost's and LightGBM's own `predict` gives, from the saved files.

With no argument it writes fixtures/. Given a folder from test/import/trees/make/boosters.py --all, it records that.
"""
import json
import sys
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import xgboost

HERE = Path(__file__).parent / "fixtures"
CASES = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "import/trees/fixtures"
plain = lambda values: [None if value != value else value for value in values]


def record_cases():
    recorded = {}
    for rows in sorted([*CASES.glob("xgboost-*.rows.json"), *CASES.glob("lightgbm-*.rows.json")]):
        model = rows.with_name(rows.name.removesuffix(".rows.json"))
        tensor = json.loads(rows.read_text())["inputs"]["X"]
        x = np.array(tensor["data"], float).reshape(tensor["shape"])
        if model.name.startswith("lightgbm"):
            predictions = lightgbm.Booster(model_file=model).predict(x)
        else:
            booster = xgboost.Booster(model_file=model)
            predictions = booster.predict(xgboost.DMatrix(x, feature_types=booster.feature_types, enable_categorical=True))
        recorded[model.name] = predictions.ravel().tolist()
    ((CASES if sys.argv[1:] else HERE) / "predictions.json").write_text(json.dumps(recorded) + "\n")


def record_frames():
    random = np.random.RandomState(0)
    frame = pd.DataFrame({
        "net pay": random.randn(300).round(2),
        "size": pd.Categorical(random.choice(["S", "M", "L"], 300), ["S", "M", "L"], ordered=True),
        "tree": pd.Categorical(random.choice(["oak", "ash", "elm", "NA"], 300), ["oak", "NA", "elm", "ash"]),
        "only": pd.Categorical(["same"] * 300),
        "floor": pd.Categorical(random.choice([10, 30, 20], 300)),
    })
    y = frame["net pay"] + (frame["size"] == "L") + 2 * (frame["tree"] == "elm") - (frame["floor"] == 20) + random.randn(300)
    frame.loc[::9, "net pay"], frame.loc[::7, "tree"] = np.nan, np.nan
    rows, recorded = frame[:24], {}

    stopped = xgboost.XGBClassifier(n_estimators=9, max_depth=2, learning_rate=2, early_stopping_rounds=2, enable_categorical=True, n_jobs=1)
    stopped.fit(frame[:200], y[:200] > 0.5, eval_set=[(frame[200:], y[200:] > 0.5)], verbose=False)
    assert stopped.best_iteration + 1 < stopped.get_booster().num_boosted_rounds()
    stopped.save_model(HERE / "xgboost-estimator.json")
    stopped.get_booster().save_model(HERE / "xgboost-booster.json")
    estimator = xgboost.XGBClassifier()
    estimator.load_model(HERE / "xgboost-estimator.json")
    recorded["xgboost-estimator.json"] = estimator.predict_proba(rows)[:, 1].tolist()
    booster = xgboost.Booster(model_file=HERE / "xgboost-booster.json")
    recorded["xgboost-booster.json"] = booster.predict(xgboost.DMatrix(rows, enable_categorical=True)).tolist()

    common = {"num_leaves": 6, "num_threads": 1, "verbose": -1, "min_data_per_group": 5, "min_data_in_leaf": 5}
    forest = {"boosting": "rf", "bagging_fraction": 0.6, "bagging_freq": 1}
    for name, parameters, label in [("forest", forest, y), ("binary", {"objective": "binary", "sigmoid": 2}, y > 0.5)]:
        path = HERE / f"lightgbm-{name}.txt"
        lightgbm.train({**common, **parameters}, lightgbm.Dataset(frame, label), 3).save_model(path)
        recorded[path.name] = lightgbm.Booster(model_file=path).predict(rows).tolist()
    columns = {name: plain(rows[name].astype(object).tolist()) for name in rows}
    (HERE / "frames.json").write_text(json.dumps({"columns": columns, "predictions": recorded}) + "\n")


record_cases()
if not sys.argv[1:]:
    record_frames()
