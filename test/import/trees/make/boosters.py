"""XGBoost and LightGBM cases. An older XGBoost skips the options that it doesn't have."""
import json
import re

import lightgbm
import numpy as np
import xgboost
from cases import CATEGORICAL, DEPTH, FEATURES, ROUNDS, awkward_rows, labels, model_path, sample, wanted, write_rows

THREE = {"objective": "multi:softprob", "num_class": 3}
VECTOR = {"multi_strategy": "multi_output_tree", "tree_method": "hist"}
SETS = {"tree_method": "hist", "categorical": True}

# name: (the first version that has it, labels, parameters)
XGBOOST = {
    "pruned.json": (1.0, "binary", {"objective": "binary:logistic", "tree_method": "exact", "gamma": 8, "base_score": 0.3}),
    "dart.ubj": (1.6, "classes", {**THREE, "booster": "dart", "rate_drop": 0.5, "one_drop": 1}),
    "dart.json": (1.0, "real", {"booster": "dart", "rate_drop": 0.5, "normalize_type": "forest"}),
    "parallel.json": (1.0, "classes", {**THREE, "num_parallel_tree": 3, "subsample": 0.6}),
    "softmax.json": (1.0, "classes", {**THREE, "objective": "multi:softmax"}),
    "categorical.json": (1.7, "positive", {**SETS, "objective": "count:poisson"}),
    "categorical.ubj": (1.7, "classes", {**SETS, **THREE}),
    "one-hot.json": (1.7, "real", {**SETS, "max_cat_to_onehot": 64}),
    "vector.json": (2.0, "pair", VECTOR),
    "vector-classes.ubj": (2.0, "classes", {**VECTOR, **THREE}),
    "targets.json": (1.6, "pair", {}),
    "multilabel.json": (1.6, "flags", {"objective": "binary:logistic"}),
    "linear.json": (1.4, "classes", {**THREE, "booster": "gblinear"}),
    "stumps.json": (1.0, "real", {"gamma": 1e9}),
    "lossguide.json": (1.0, "real", {"tree_method": "hist", "grow_policy": "lossguide", "max_depth": 0, "max_leaves": 50}),
    "quantiles.json": (2.0, "real", {"objective": "reg:quantileerror", "quantile_alpha": [0.1, 0.5, 0.9]}),
    **{f"{name.replace(':', '-')}.json": (since, kind, {"objective": name}) for name, since, kind in [
        ("reg:squaredlogerror", 1.0, "positive"), ("reg:pseudohubererror", 1.1, "real"), ("reg:absoluteerror", 1.7, "real"),
        ("reg:logistic", 1.0, "unit"), ("reg:gamma", 1.0, "positive"), ("reg:tweedie", 1.0, "positive"),
        ("binary:logitraw", 1.3, "binary"), ("binary:hinge", 1.0, "binary"), ("survival:cox", 1.0, "positive"),
        ("survival:aft", 1.2, "positive"), ("rank:pairwise", 1.0, "classes"), ("rank:ndcg", 1.0, "classes"),
        ("rank:map", 1.0, "binary")]},
}

LIGHTGBM = {
    "classes": ("classes", {"objective": "multiclass", "num_class": 3, "categorical": True}),
    "one-against-all": ("classes", {"objective": "multiclassova", "num_class": 3}),
    "zero-as-missing": ("real", {"zero_as_missing": True, "categorical": True}),
    "no-missing": ("real", {"use_missing": False, "categorical": True}),
    "complete": ("real", {"complete": True, "categorical": True}),
    "forest": ("binary", {"objective": "binary", "boosting": "rf", "bagging_fraction": 0.6, "bagging_freq": 1}),
    "dart": ("binary", {"objective": "binary", "boosting": "dart", "sigmoid": 2}),
    "linear": ("real", {"linear_tree": True}),
    "linear-classes": ("classes", {"linear_tree": True, "objective": "multiclass", "num_class": 3, "categorical": True}),
    "one-leaf": ("real", {"min_gain_to_split": 1e9}),
    "root": ("positive", {"reg_sqrt": True}),
    **{name: (kind, {"objective": name}) for name, kind in [
        ("regression_l1", "real"), ("huber", "real"), ("fair", "real"), ("quantile", "real"), ("mape", "positive"),
        ("poisson", "positive"), ("gamma", "positive"), ("tweedie", "positive"), ("cross_entropy", "unit"),
        ("cross_entropy_lambda", "unit"), ("lambdarank", "classes")]},
}

FIXTURES = """xgboost-pruned.json xgboost-dart.ubj xgboost-categorical.json xgboost-vector.json xgboost-linear.json
    lightgbm-classes.txt lightgbm-zero-as-missing.txt lightgbm-linear.txt lightgbm-one-leaf.txt""".split()


def xgboost_splits(booster, has_dump):
    found = re.findall(r"\[f(\d+)<([^\]]+)\]", "".join(booster.get_dump())) if has_dump else []
    return [(int(feature), float(at)) for feature, at in found]


def make_xgboost(name, kind, parameters):
    x, signal = sample()
    y, parameters = labels(signal, kind), dict(parameters)
    types = ["c" if feature in CATEGORICAL else "q" for feature in range(FEATURES)]
    extra = {"feature_types": types, "enable_categorical": True} if parameters.pop("categorical", False) else {}
    data = xgboost.DMatrix(x, y, **extra)
    if "aft" in name:
        data.set_float_info("label_lower_bound", y)
        data.set_float_info("label_upper_bound", y + 1)
    booster = xgboost.train({"max_depth": DEPTH, "nthread": 1, "verbosity": 0, **parameters}, data, ROUNDS)
    booster.save_model(str(model_path(name)))
    rows = awkward_rows(x, xgboost_splits(booster, has_dump=not re.search("linear|vector", name)))
    margin = booster.predict(xgboost.DMatrix(rows, **extra), output_margin=True)
    write_rows(name, {"X": rows}, {"margin": margin.reshape(len(rows), -1)})


def make_lightgbm(name, kind, parameters):
    parameters = dict(parameters)
    x, signal = sample(missing=not parameters.pop("complete", False))
    categorical = CATEGORICAL if parameters.pop("categorical", False) else []
    data = lightgbm.Dataset(x, labels(signal, kind), categorical_feature=categorical, group=[len(x)])
    common = {"max_depth": DEPTH, "num_threads": 1, "verbose": -1, "min_data_per_group": 5, "min_data_in_leaf": 5}
    booster = lightgbm.train({**common, **parameters}, data, ROUNDS)
    booster.save_model(model_path(name))
    found = re.findall(r'"split_feature": (\d+), [^{]*?"threshold": ([-\d][^,]*)', json.dumps(booster.dump_model()))
    rows = awkward_rows(x, [(int(feature), float(at)) for feature, at in found])
    write_rows(name, {"X": rows}, {"margin": np.reshape(booster.predict(rows, raw_score=True), (len(rows), -1))})


for name, (since, kind, parameters) in XGBOOST.items():
    if float(xgboost.__version__[:3]) >= since and wanted(f"xgboost-{name}", FIXTURES):
        make_xgboost(f"xgboost-{name}", kind, parameters)
for name, (kind, parameters) in LIGHTGBM.items():
    if wanted(f"lightgbm-{name}.txt", FIXTURES):
        make_lightgbm(f"lightgbm-{name}.txt", kind, parameters)
