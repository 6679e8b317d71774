"""`python tables.py FOLDER SEED` writes models of scikit-learn, XGBoost and LightGBM, with rows and each library's count."""

import sys

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from cases import Cases
from skl2onnx import to_onnx
from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

cases = Cases(*sys.argv[1:])
random, seed = cases.random, cases.seed
ROWS = 200


def numbers(names: tuple[str, ...] = ("a", "b", "c")) -> pd.DataFrame:
    return pd.DataFrame(random.normal(size=(ROWS, len(names))).astype(np.float32), columns=list(names))


def labels_of(signal: object, classes: list) -> np.ndarray:
    noisy = np.asarray(signal) + random.normal(0, 0.5, ROWS)
    return np.array(classes)[noisy.argsort().argsort() * len(classes) // ROWS]


def exported(name: str, model: object, sample: object, **options: object) -> None:
    settings = {id(model): options} if options else None
    graph = to_onnx(model, sample, options=settings, target_opset={"": 18, "ai.onnx.ml": 3})
    (cases.place(name) / "model.onnx").write_bytes(graph.SerializeToString())


def classifier(name: str, model: object, classes: list, batches: bool = True, ranks: bool = True, **options: object) -> None:
    train, test = numbers(), numbers()
    model.fit(train.to_numpy(), labels_of(train.a - train.b, classes))
    exported(name, model, train.to_numpy(), **options)
    values = test.to_numpy()
    scores = model.predict_proba(values) if hasattr(model, "predict_proba") else model.decision_function(values)
    # The last class's score, whose order the AUC and any threshold rest on.
    last = scores.reshape(ROWS, -1)[:, -1].tolist() if ranks else None
    cautions = [] if batches else [{"kind": "ran-alone"}]
    cases.add(name, "model.onnx", "data.csv", test, model.predict(values), lastScores=last, cautions=cautions)


def classifiers() -> None:
    for classes in ([0, 1], ["yes", "no"], [7, -2, 3]):
        for kind, model, options in [
            ("SVC", svm.SVC(), {}),
            ("SVC with raw scores", svm.SVC(), {"raw_scores": True}),
            ("SVC of pairs", svm.SVC(decision_function_shape="ovo"), {"ranks": len(classes) == 2}),
            ("SVC with probabilities", svm.SVC(probability=True, random_state=seed), {"zipmap": False}),
            ("LinearSVC", svm.LinearSVC(), {}),
            ("ridge", linear_model.RidgeClassifier(), {}),
            ("logistic", linear_model.LogisticRegression(), {}),
            ("SGD", linear_model.SGDClassifier(random_state=seed), {}),
            ("Bayes", naive_bayes.GaussianNB(), {"zipmap": False}),
            ("neighbours", neighbors.KNeighborsClassifier(4), {"batches": False}),
            ("MLP", neural_network.MLPClassifier(8, learning_rate_init=0.05, max_iter=30, random_state=seed), {}),
            ("tree", tree.DecisionTreeClassifier(max_depth=4, random_state=seed), {}),
            ("forest", ensemble.RandomForestClassifier(5, max_depth=4, random_state=seed), {}),
            ("boosting", ensemble.GradientBoostingClassifier(n_estimators=5, random_state=seed), {}),
        ]:
            classifier(f"{kind} of {' '.join(map(str, classes))}", model, classes, **options)


def outliers() -> None:
    train, test = numbers(), numbers()
    model = svm.OneClassSVM().fit(train.to_numpy())
    exported("one class", model, train.to_numpy())
    cases.add("one class", "model.onnx", "data.csv", test, model.predict(test.to_numpy()))


def with_category(names: list, columns: tuple[str, ...] = ("a", "b")) -> tuple[pd.DataFrame, np.ndarray]:
    codes = random.integers(len(names), size=ROWS)
    frame = numbers(columns).assign(kind=pd.Series([names[code] for code in codes], dtype=object))
    return frame, labels_of(frame[columns[0]] / 2 + codes % 2 * 2, [0, 1])


def pipelines() -> None:
    columns = ("net pay (€)", "2nd-größe")
    hot = OneHotEncoder(handle_unknown="ignore")
    for name, encoder, names, data in [
        ("missing as a category", hot, ["basic", np.nan, "plus"], "data.csv"),
        ("None as a category", hot, ["basic", None, "plus"], "data.jsonl"),
        ("missing in an ordinal encoder", OrdinalEncoder(encoded_missing_value=9), ["basic", np.nan, "plus"], "data.csv"),
        ("an imputer of texts", make_pipeline(SimpleImputer(missing_values="", strategy="most_frequent"), hot), ["a", "b", ""], "data.csv"),
        ("categories that differ by a space", hot, ["a", "a ", " a"], "data.csv"),
    ]:
        (train, labels), (test, _) = with_category(names, columns), with_category(names, columns)
        encoders = make_column_transformer((StandardScaler(), [0, 1]), (encoder, [2]))
        model = make_pipeline(encoders, linear_model.LogisticRegression()).fit(train, labels)
        exported(name, model, train.dropna())
        cases.add(name, "model.onnx", data, test[test.columns[::-1]], model.predict(test), cautions=[])


def boosted(name: str, model: object, train: pd.DataFrame, labels: object, test: pd.DataFrame, data: str = "data.csv", **more: object) -> None:
    model.fit(train, labels, **more.pop("fitting", {}))
    is_xgboost = isinstance(model, xgboost.XGBModel)
    file = "model.json" if is_xgboost else "model.txt"
    (model if is_xgboost else model.booster_).save_model(cases.place(name) / file)
    cases.add(name, file, data, test, model.predict(test), **more)


def boosters() -> None:
    xgb = lambda **settings: xgboost.XGBClassifier(**{"n_estimators": 6, "n_jobs": 1, "enable_categorical": True, **settings})
    lgb = lambda **settings: lightgbm.LGBMClassifier(n_estimators=8, n_jobs=1, verbose=-1, min_data_per_group=5, **settings)
    train, test = (numbers().mask(random.random((ROWS, 3)) < 0.1) for _ in range(2))
    two, three = (labels_of(train.a.fillna(2), classes) for classes in ([0, 1], [0, 1, 2]))
    for objective in ("binary:logistic", "binary:logitraw", "binary:hinge", "reg:logistic", "reg:squarederror"):
        boosted(f"XGBoost {objective.replace(':', ' ')}", xgb(objective=objective), train, two, test)
    for objective in ("multi:softmax", "multi:softprob"):
        boosted(f"XGBoost {objective.replace(':', ' ')}", xgb(objective=objective), train, three, test)
    boosted("XGBoost with a number for missing", xgb(missing=-999.9), train.fillna(-999.9), two, test.fillna(-999.9), options={"missing": -999.9})
    stopping = {"eval_set": [(test, labels_of(test.b.fillna(0), [0, 1]))], "verbose": False}
    boosted("XGBoost stopped early", xgb(n_estimators=50, early_stopping_rounds=3), train, two, test, fitting=stopping, cautions=[{"kind": "unused-rounds", "count": "3"}])
    boosted("LightGBM binary", lgb(sigmoid=2), train, two, test.assign(c=np.nan), cautions=[{"kind": "empty-feature", "column": "c"}])
    boosted("LightGBM regression as a classifier", lgb(objective="regression"), train, two, test, options={"task": "binary"})
    for objective in ("multiclass", "multiclassova"):
        boosted(f"LightGBM {objective}", lgb(objective=objective), train, three, test)

    for name, names, data in [
        ("accents", ["Bern", "Genève", "Sion", "Zürich", np.nan], "data.csv"),
        ("Cyrillic", ["Казань", "Москва", "Омск", "Самара", "Сочи"], "data.csv"),
        ("spaces", ["a", "a ", "NA", "", None], "data.parquet"),
    ]:
        (train, labels), (test, _) = with_category(names), with_category(names)
        train, test = (frame.astype({"kind": "category"}) for frame in (train, test))
        boosted(f"XGBoost categories with {name}", xgb(), train, labels, test, data, cautions=[])
        boosted(f"LightGBM categories with {name}", lgb(), train, labels, test, data, cautions=[])
    train, labels = with_category(["a", "b", "c"])
    test, _ = with_category(["a", "b ", "d"])
    unseen = [{"kind": "unseen-category", "column": "kind", "count": str((test.kind != "a").sum())}]
    train, test = (frame.astype({"kind": "category"}) for frame in (train, test))
    boosted("LightGBM unseen categories", lgb(), train, labels, test, "data.parquet", cautions=unseen)


def ignored_column() -> None:
    train, test = numbers(("id", "a", "b")), numbers(("id", "a", "b"))
    file = cases.folder / "train.csv"
    train.assign(label=labels_of(train.a, [0, 1])).to_csv(file, index=False)
    settings = {"header": True, "label_column": "name:label", "ignore_column": "name:id", "verbose": -1, "num_threads": 1}
    booster = lightgbm.train({"objective": "binary", **settings}, lightgbm.Dataset(file, params=settings), 8)
    answers = (booster.predict(test) > 0.5).astype(int)
    for name, rows in [("absent", test.drop(columns="id")), ("of text", test.assign(id=[f"c{row}" for row in range(ROWS)]))]:
        booster.save_model(cases.place(f"an ignored column {name}") / "model.txt")
        cases.add(f"an ignored column {name}", "model.txt", "data.csv", rows, answers, cautions=[])


for write in (classifiers, outliers, pipelines, boosters, ignored_column):
    write()
cases.finish()
