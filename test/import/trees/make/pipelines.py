"""ai.onnx.ml cases: scikit-learn pipelines and boosters through their converters, with onnxruntime's outputs."""
import warnings

import lightgbm
import numpy as np
import onnx
import onnxmltools
import skl2onnx
import xgboost
from cases import CATEGORICAL, DEPTH, FEATURES, ROUNDS, awkward_rows, labels, sample, wanted
from onnxmltools.convert.common.data_types import FloatTensorType as BoosterInput
from runtime import record
from skl2onnx.common.data_types import DoubleTensorType, FloatTensorType, StringTensorType
from sklearn import ensemble, linear_model, preprocessing, svm, tree
from sklearn.compose import make_column_transformer as columns
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline as chain

warnings.simplefilter("ignore")

SIZE = {"n_estimators": ROUNDS, "max_depth": DEPTH, "random_state": 0}
NAMES = np.array(["oak", "élm", "ash"])
forest, boosting = ensemble.RandomForestClassifier, ensemble.GradientBoostingClassifier
logistic, scale = linear_model.LogisticRegression, preprocessing.StandardScaler


def one_hot():
    return preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)


# name: (labels, model, traits). "nan": missing values; "names": string labels; "text": a string column; "double"; "raw".
SKLEARN = {
    "tree": ("binary", tree.DecisionTreeClassifier(max_depth=DEPTH), "names nan"),
    "tree-double": ("real", tree.DecisionTreeRegressor(max_depth=DEPTH), "double"),
    "forest": ("classes", forest(**SIZE), "names nan"),
    "forest-binary": ("binary", forest(**SIZE), ""),
    "forest-targets": ("pair", ensemble.ExtraTreesRegressor(**SIZE), ""),
    "boosting": ("classes", boosting(**SIZE), ""),
    "boosting-binary": ("binary", boosting(**SIZE), ""),
    "boosting-raw": ("binary", boosting(**SIZE), "raw"),
    "bagging": ("classes", ensemble.BaggingClassifier(tree.DecisionTreeClassifier(max_depth=DEPTH), 3), ""),
    "adaboost": ("classes", ensemble.AdaBoostClassifier(n_estimators=3), ""),
    "scaled-boosting": ("real", chain(scale(), ensemble.GradientBoostingRegressor(**SIZE)), ""),
    "min-max-forest": ("classes", chain(preprocessing.MinMaxScaler(), forest(**SIZE)), ""),
    "robust-forest": ("binary", chain(preprocessing.RobustScaler(), SelectKBest(k=3), forest(**SIZE)), ""),
    "imputed-forest": ("classes", chain(SimpleImputer(), scale(), forest(**SIZE)), "nan"),
    "columns-forest": ("binary", chain(
        columns((chain(SimpleImputer(), scale()), [0, 2]), (one_hot(), [4])), forest(**SIZE)), "nan text"),
    "ordinal-boosting": ("classes", chain(columns(
        (preprocessing.OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), [4]), ("passthrough", [0, 2])),
        boosting(**SIZE)), "text"),
    "logistic": ("classes", chain(SimpleImputer(), scale(), logistic()), "names nan"),
    "logistic-binary": ("binary", logistic(), ""),
    "logistic-raw": ("binary", logistic(), "raw"),
    "logistic-columns": ("classes", chain(columns((scale(), [0, 2]), (one_hot(), [4])), logistic()), "text"),
    "binarised": ("real", chain(preprocessing.Binarizer(threshold=0.5), linear_model.Ridge()), ""),
    "ridge-targets": ("pair", linear_model.Ridge(), ""),
    "ridge-classes": ("classes", linear_model.RidgeClassifier(), ""),
    "linear-svc": ("binary", svm.LinearSVC(), ""),
    "linear-svr": ("real", svm.LinearSVR(), ""),
    "bayes": ("classes", GaussianNB(), "names"),
    "mlp": ("classes", MLPClassifier(5, random_state=0), "names"),
    "svc-binary": ("binary", chain(scale(), svm.SVC()), ""),
    "svc": ("classes", chain(scale(), svm.SVC(kernel="poly", coef0=1, decision_function_shape="ovo")), "names"),
    **{f"svr-{kernel}": ("real", chain(scale(), svm.SVR(kernel=kernel, gamma=0.1, coef0=0.2)), "")
       for kernel in ("linear", "poly", "rbf", "sigmoid")},
    **{f"normalised-{norm}": ("real", chain(preprocessing.Normalizer(norm), linear_model.Ridge()), "")
       for norm in ("l1", "l2", "max")},
}

BOOSTERS = {
    "xgboost-binary": ("binary", xgboost.XGBClassifier(**SIZE)),
    "xgboost-classes": ("classes", xgboost.XGBClassifier(**SIZE)),
    "xgboost-real": ("real", xgboost.XGBRegressor(**SIZE)),
    "lightgbm-binary": ("binary", lightgbm.LGBMClassifier(**SIZE, verbose=-1)),
    "lightgbm-classes": ("classes", lightgbm.LGBMClassifier(**SIZE, verbose=-1)),
    "lightgbm-categorical": ("real", lightgbm.LGBMRegressor(**SIZE, verbose=-1, min_data_per_group=5, cat_smooth=1)),
}

FIXTURES = """onnx-tree.onnx onnx-boosting.onnx onnx-boosting-binary.onnx onnx-columns-forest.onnx onnx-min-max-forest.onnx
    onnx-logistic.onnx onnx-xgboost-binary.onnx onnx-lightgbm-categorical.onnx""".split()


def splits_in(model):
    nodes = [{a.name: onnx.helper.get_attribute_value(a) for a in node.attribute} for node in model.graph.node]
    pairs = [pair for node in nodes for pair in zip(node.get("nodes_featureids", []), node.get("nodes_values", []))]
    return [(feature, at) for feature, at in pairs if feature < FEATURES]


def make_sklearn(name, kind, estimator, traits):
    x, signal = sample(missing="nan" in traits)
    y = NAMES[labels(signal, kind)] if "names" in traits else labels(signal, kind)
    dtype, tensor = (np.float64, DoubleTensorType) if "double" in traits else (np.float32, FloatTensorType)
    types = [("X", tensor([None, FEATURES]))]
    if "text" in traits:
        estimator.fit(np.column_stack([x.astype(object), NAMES[labels(signal, "classes")]]), y)
        types.append(("kind", StringTensorType([None, 1])))
    else:
        estimator.fit(x, y)
    options = {"raw_scores": True, "zipmap": False} if "raw" in traits else None
    model = skl2onnx.convert_sklearn(estimator, name, types, options=options, target_opset={"": 18, "ai.onnx.ml": 3})
    if "double" in traits:  # The converter declares a double output, and the operator gives a float.
        model.graph.output[0].type.tensor_type.elem_type = onnx.TensorProto.FLOAT
    rows = awkward_rows(x, splits_in(model), strays=(np.nan, 0, 2.7) if "nan" in traits else (0, 2.7)).astype(dtype)
    text = {"kind": np.resize([*NAMES, "yew"], (len(rows), 1)).astype(object)} if "text" in traits else {}
    record(name, model, {"X": rows, **text})


def make_booster(name, kind, estimator):
    x, signal = sample()
    estimator.fit(x, labels(signal, kind), **({"categorical_feature": CATEGORICAL} if "categorical" in name else {}))
    convert = onnxmltools.convert_xgboost if "xgboost" in name else onnxmltools.convert_lightgbm
    model = convert(estimator, name, initial_types=[("X", BoosterInput([None, FEATURES]))])
    record(name, model, {"X": awkward_rows(x, splits_in(model)).astype(np.float32)})


for make, table in ((make_sklearn, SKLEARN), (make_booster, BOOSTERS)):
    for name, case in table.items():
        if wanted(f"onnx-{name}.onnx", FIXTURES):
            make(f"onnx-{name}.onnx", *case)
