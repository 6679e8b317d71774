"""The inputs and the baselines of bench/cases/measuring.ts. Each job imports only what it needs, since that is timed."""
import os
import sys


def read_table(path, rows=None):
    import pandas

    words = ("employer", "household", "occupation", "region", "shift")
    frame = pandas.read_csv(path, nrows=rows, dtype=dict.fromkeys(words, "category"))
    return frame, frame.pop("label")


def train(library, rounds, table, out):
    """With the library's defaults: 31 leaves in LightGBM, and a depth of 6 in XGBoost."""
    frame, labels = read_table(table, 30_000)
    if library == "lightgbm":
        import lightgbm

        lightgbm.train({"objective": "binary", "verbose": -1}, lightgbm.Dataset(frame, labels), int(rounds)).save_model(out)
    else:
        import xgboost

        data = xgboost.DMatrix(frame, labels, enable_categorical=True)
        xgboost.train({"objective": "binary:logistic"}, data, int(rounds)).save_model(out)


def score_table(library, model, table):
    frame, labels = read_table(table)
    if library == "lightgbm":
        import lightgbm

        scores = lightgbm.Booster(model_file=model).predict(frame)
    else:
        import xgboost

        scores = xgboost.Booster(model_file=model).inplace_predict(frame)
    print(len(labels), "examples,", ((scores > 0.5) != labels).sum(), "errors")


def seven_metrics(model: str, table: str, how: str = "points") -> None:
    """The plan of bench/cases/measuring.ts, overall and by two columns: as point estimates, or with fairlearn's bootstrap."""
    import lightgbm
    from sklearn import metrics

    frame, labels = read_table(table)
    scores = lightgbm.Booster(model_file=model).predict(frame)
    of_answers = [metrics.accuracy_score, metrics.recall_score, metrics.precision_score, metrics.f1_score, metrics.balanced_accuracy_score]
    table_of = {metric.__name__: lambda y, p, metric=metric: metric(y, p > 0.5) for metric in of_answers}
    table_of |= {"auc": metrics.roc_auc_score, "brier": metrics.brier_score_loss}
    if how == "bootstrap":
        from fairlearn.metrics import MetricFrame

        for column in ("region", "shift"):
            settings = {"sensitive_features": frame[column], "n_boot": 10, "ci_quantiles": [0.025, 0.975], "random_state": 0}
            print(MetricFrame(metrics=table_of, y_true=labels, y_pred=scores, **settings).by_group_ci)
        return
    labels = labels.to_numpy()
    groups = [rows for column in ("region", "shift") for rows in frame.groupby(column, observed=True).indices.values()]
    for rows in [slice(None), *groups]:
        print({name: metric(labels[rows], scores[rows]) for name, metric in table_of.items()})


def write_wide(columns: str, folder: str) -> None:
    """A table of 200 rows, and a model of each kind that names all of its columns."""
    import lightgbm
    import numpy
    import pandas
    import xgboost

    os.mkdir(folder)
    values = numpy.random.default_rng(0).integers(0, 100, (200, int(columns)))
    frame, labels = pandas.DataFrame(values).add_prefix("gene "), (values[:, 0] > values[:, -1]).astype(int)
    frame.assign(label=labels).to_csv(f"{folder}/table.csv", index=False)
    lightgbm.train({"objective": "binary", "verbose": -1}, lightgbm.Dataset(frame, labels), 10).save_model(f"{folder}/model.txt")
    xgboost.train({"objective": "binary:logistic"}, xgboost.DMatrix(frame, labels), 10).save_model(f"{folder}/model.json")


def write_texts(folder: str) -> None:
    """all-MiniLM-L6-v2 with a linear head on its first token, and 2,000 short texts of its own words."""
    import csv
    import shutil

    import numpy
    import onnx
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    os.mkdir(folder)
    name, random = "Xenova/all-MiniLM-L6-v2", numpy.random.default_rng(0)
    for file in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(hf_hub_download(name, file), f"{folder}/{file}")
    model = onnx.load(hf_hub_download(name, "onnx/model.onnx"))
    stored = {"first": numpy.array(0), "head": random.normal(size=(384, 2)).astype(numpy.float32)}
    model.graph.initializer.extend(onnx.numpy_helper.from_array(value, key) for key, value in stored.items())
    model.graph.node.append(onnx.helper.make_node("Gather", [model.graph.output.pop().name, "first"], ["pooled"], axis=1))
    model.graph.node.append(onnx.helper.make_node("MatMul", ["pooled", "head"], ["logits"]))
    model.graph.output.append(onnx.helper.make_tensor_value_info("logits", onnx.TensorProto.FLOAT, ["batch_size", 2]))
    onnx.save(model, f"{folder}/model.onnx")
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    with open(f"{folder}/texts.csv", "w", encoding="utf-8", newline="") as file:
        rows = [(tokenizer.decode(random.integers(2000, 12000, random.integers(5, 25)).tolist()), row % 2) for row in range(2000)]
        csv.writer(file).writerows([("text", "label"), *rows])


def score_texts(folder: str) -> None:
    """In batches of 32 that are sorted by length and padded, as sentence-transformers runs them."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import csv

    import numpy
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer, session = Tokenizer.from_file(f"{folder}/tokenizer.json"), onnxruntime.InferenceSession(f"{folder}/model.onnx")
    tokenizer.enable_padding()
    with open(f"{folder}/texts.csv", encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: len(row["text"]))
    fields, errors = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}, 0
    for start in range(0, len(rows), 32):
        batch = rows[start : start + 32]
        encoded = tokenizer.encode_batch([row["text"] for row in batch])
        (logits,) = session.run(None, {name: numpy.array([getattr(each, field) for each in encoded]) for name, field in fields.items()})
        errors += (logits.argmax(1) != [int(row["label"]) for row in batch]).sum()
    print(len(rows), "examples,", errors, "errors")


def pack_images(folder, out, half="train"):
    import gzip

    import numpy

    def values(name, header):
        return numpy.frombuffer(gzip.open(f"{folder}/{half}-{name}-ubyte.gz").read(), numpy.uint8, offset=header)

    numpy.savez_compressed(out, x=values("images-idx3", 16).reshape(-1, 28, 28), y=values("labels-idx1", 8))


def score_images(model, archive):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import numpy
    import onnxruntime

    session = onnxruntime.InferenceSession(model)
    (fed,) = session.get_inputs()
    data = numpy.load(archive)
    images, labels = data["x"].reshape(-1, *fed.shape[1:]), data["y"]
    step = fed.shape[0] if isinstance(fed.shape[0], int) else 256
    batches = (images[start : start + step].astype(numpy.float32) for start in range(0, len(images), step))
    answers = numpy.concatenate([session.run(None, {fed.name: batch})[0].argmax(1) for batch in batches])
    print(len(labels), "examples,", (answers != labels).sum(), "errors")


JOBS = {job.__name__: job for job in (train, score_table, seven_metrics, write_wide, write_texts, score_texts, pack_images, score_images)}
JOBS[sys.argv[1]](*sys.argv[2:])
