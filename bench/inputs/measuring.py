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


JOBS = {job.__name__: job for job in (train, score_table, pack_images, score_images)}
JOBS[sys.argv[1]](*sys.argv[2:])
