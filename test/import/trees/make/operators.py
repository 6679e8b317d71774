"""Single ai.onnx.ml nodes in the forms that converters seldom write, with onnxruntime's outputs."""
import itertools

import numpy as np
import onnx
from cases import DEPTH, ROUNDS, ROWS, random, wanted
from onnx import helper, numpy_helper
from runtime import record

MODES = ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ"]
TRANSFORMS = ["NONE", "LOGISTIC", "SOFTMAX", "SOFTMAX_ZERO"]
WORDS = np.array([["oak", "ash"], ["yew", "élm"]], object)
FIXTURES = """every-mode indexed-SOFTMAX one-score-probability-NONE label-floats svc-rbf""".split()


def case(name, op, make_input, make_attributes, version=3):
    if not wanted(name, FIXTURES):
        return
    x, attributes = make_input(), make_attributes()
    outputs = ["label", "scores"] if op.endswith("Classifier") else ["y"]
    node = helper.make_node(op, ["x"], outputs, domain="ai.onnx.ml", **attributes)
    source = helper.make_tensor_value_info("x", helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
    graph = helper.make_graph([node], name, [source], [onnx.ValueInfoProto(name=output) for output in outputs])
    opsets = [helper.make_opsetid("ai.onnx.ml", version), helper.make_opsetid("", 18)]
    record(f"node-{name}.onnx", helper.make_model(graph, opset_imports=opsets, ir_version=10), {"x": x})


def grid(dtype=np.float32, missing=True):
    """Values that fall on the thresholds, which are 0, 1 and 2."""
    return lambda: random.choice([-1, -0.5, 0, 0.5, 1, 2, 2.5] + [np.nan] * missing, (ROWS, 3)).astype(dtype)


def reals(count, low=-1):
    return random.uniform(low, 1, count).round(3).tolist()


def tensor(values, dtype):
    return numpy_helper.from_array(np.array(values, dtype))


def listed(stem, outputs_of, low=-1, modes=MODES):
    """Full trees in the layout of ai.onnx.ml 1 to 4. `outputs_of(tree)` gives the outputs that a leaf weighs."""
    splits, nodes, leaves = 2**DEPTH - 1, [], []
    for tree, at in itertools.product(range(2 * ROUNDS), range(2 ** (DEPTH + 1) - 1)):
        branch = (f"BRANCH_{random.choice(modes)}", 2 * at + 1, 2 * at + 2) if at < splits else ("LEAF", 0, 0)
        nodes.append((tree, at, *branch, random.randint(3), float(random.randint(3)), random.randint(2)))
        leaves += [(tree, at, output, reals(1, low)[0] / ROUNDS) for output in outputs_of(tree) if at >= splits]
    names = "treeids nodeids modes truenodeids falsenodeids featureids values missing_value_tracks_true".split()
    return {
        **{f"nodes_{name}": column for name, column in zip(names, zip(*nodes))},
        **{f"{stem}_{name}": column for name, column in zip(["treeids", "nodeids", "ids", "weights"], zip(*leaves))},
    }


def indexed(targets, dtype):
    """Full trees in the layout of TreeEnsemble. Each leaf weighs one target."""
    splits, trees = 2**DEPTH - 1, 2 * ROUNDS
    places = list(itertools.product(range(trees), range(splits)))
    modes = random.choice([0, 1, 2, 3, 4, 6], len(places))
    attributes = {
        "n_targets": targets,
        "tree_roots": [tree * splits for tree in range(trees)],
        "nodes_modes": tensor(modes, np.uint8),
        "nodes_featureids": random.randint(3, size=len(places)).tolist(),
        "nodes_splits": tensor(random.randint(3, size=len(places)), dtype),
        "nodes_missing_value_tracks_true": random.randint(2, size=len(places)).tolist(),
        "membership_values": tensor([v for _ in modes[modes == 6] for v in (0, random.randint(1, 3), np.nan)], dtype),
        "leaf_targetids": random.randint(targets, size=trees * (splits + 1)).tolist(),
        "leaf_weights": tensor(reals(trees * (splits + 1)), dtype),
    }
    for side, offset in (("true", 1), ("false", 2)):
        children = [(tree, 2 * at + offset) for tree, at in places]
        attributes[f"nodes_{side}leafs"] = [int(at >= splits) for _, at in children]
        attributes[f"nodes_{side}nodeids"] = [t * splits + at + (t - splits) * (at >= splits) for t, at in children]
    return attributes


def in_doubles(attributes):
    moved = {f"{name}_as_tensor": tensor(attributes.pop(name), np.float64) for name in ("nodes_values", "target_weights")}
    return {**attributes, **moved}


REGRESSOR, CLASSIFIER, complete = "TreeEnsembleRegressor", "TreeEnsembleClassifier", grid(missing=False)
case("every-mode", REGRESSOR, grid(), lambda: {**listed("target", lambda t: [t % 3]), "n_targets": 3, "base_values": reals(3)})
case("doubles", REGRESSOR, grid(np.float64), lambda: in_doubles({**listed("target", lambda _: [0]), "n_targets": 1}))
case("uneven", REGRESSOR, grid(), lambda: {**listed("target", lambda t: [int(t > 0)]), "n_targets": 3})
for mode in MODES:
    case(f"only-{mode}", REGRESSOR, grid(), lambda: {**listed("target", lambda _: [0], modes=[mode]), "n_targets": 1})
for how, count in itertools.product(["AVERAGE", "MIN", "MAX"], [1, 2]):
    fields = {"n_targets": count, "aggregate_function": how, "base_values": [0.25] * count}
    case(f"{how}-{count}", REGRESSOR, grid(), lambda: {**listed("target", lambda _: range(count)), **fields})

for code, transform in enumerate(TRANSFORMS):
    post = {"post_transform": transform}
    two, three = {**post, "classlabels_int64s": [9, 5]}, {**post, "classlabels_strings": ["c", "a", "b"]}
    for kind, low in (("probability", 0), ("margin", -1)):
        case(f"one-score-{kind}-{transform}", CLASSIFIER, grid(), lambda: {**listed("class", lambda _: [0], low), **two, "base_values": [-0.5]})
    case(f"two-scores-{transform}", CLASSIFIER, grid(), lambda: {**listed("class", lambda _: [0, 1]), **two, "classlabels_int64s": [0, 1]})
    case(f"three-scores-{transform}", CLASSIFIER, grid(), lambda: {**listed("class", lambda t: [t % 2]), **three, "base_values": [0.1, 0.2, 0.0]})
    case(f"one-target-{transform}", REGRESSOR, grid(), lambda: {**listed("target", lambda _: [0]), **post, "n_targets": 1})
    case(f"indexed-{transform}", "TreeEnsemble", grid(), lambda: {**indexed(2, np.float32), "post_transform": code}, 5)
    case(f"linear-one-{transform}", "LinearClassifier", complete, lambda: {**post, "coefficients": reals(3), "intercepts": [0.1], "classlabels_ints": [9, 5]})
    case(f"linear-three-{transform}", "LinearClassifier", complete, lambda: {**three, "coefficients": reals(9), "intercepts": reals(3)})
    case(f"linear-targets-{transform}", "LinearRegressor", complete, lambda: {**post, "coefficients": reals(6), "intercepts": reals(2), "targets": 2})
for code in range(4):
    case(f"indexed-aggregate-{code}", "TreeEnsemble", grid(np.float64), lambda: {**indexed(1, np.float64), "aggregate_function": code}, 5)


def machine(kernel, rows):
    return {"kernel_type": kernel, "kernel_params": [0.3, 0.2, 2.0], "support_vectors": reals(15), "coefficients": reals(5 * rows)}


case("svc-rbf", "SVMClassifier", complete, lambda: {**machine("RBF", 2), "rho": [0.01, 0.0, -0.02], "vectors_per_class": [2, 1, 2], "classlabels_ints": [4, 2, 7]})
case("one-class", "SVMRegressor", complete, lambda: {**machine("POLY", 1), "rho": [0.1], "n_supports": 5, "one_class": 1})
for norm in ("MAX", "L1", "L2"):
    case(f"norm-{norm}", "Normalizer", complete, lambda: {"norm": norm})
case("impute-value", "Imputer", complete, lambda: {"imputed_value_floats": [7.0], "replaced_value_float": 0.5})
case("impute-integers", "Imputer", grid(np.int64, False), lambda: {"imputed_value_int64s": [7, 8, 9], "replaced_value_int64": -1})
case("one-hot-floats", "OneHotEncoder", grid(), lambda: {"cats_int64s": [2, -1, 0]})
case("one-hot-strings", "OneHotEncoder", lambda: WORDS, lambda: {"cats_strings": ["élm", "oak"]})
case("label-floats", "LabelEncoder", grid(), lambda: {"keys_floats": [0.5, np.nan, 2.0], "values_strings": ["a", "b", "c"]}, 4)
case("label-strings", "LabelEncoder", lambda: WORDS, lambda: {"keys_strings": ["ash", "oak"], "values_floats": [0.5, 2.0], "default_float": 3.0})
case("label-tensors", "LabelEncoder", lambda: WORDS, lambda: {"keys_tensor": tensor(["ash", "oak"], object), "values_tensor": tensor([3, 4], np.int16), "default_tensor": tensor([9], np.int16)}, 4)
case("label-classes", "LabelEncoder", lambda: WORDS, lambda: {"classes_strings": ["ash", "oak"], "default_int64": -1}, 1)
for name, source in (("strings", lambda: WORDS), ("integers", grid(np.int64, False))):
    case(f"mapper-{name}", "CategoryMapper", source, lambda: {"cats_strings": ["ash", "oak"], "cats_int64s": [2, 0], "default_int64": 5, "default_string": "?"})
for width in (2, 5):
    case(f"vectorizer-{width}", "FeatureVectorizer", complete, lambda: {"inputdimensions": [width]})
