"""Scores an ONNX model on a table with Apache Spark, for `tamecert certify --predictions`.

    pip install pyspark pandas pyarrow onnxruntime
    spark-submit spark-scores.py model.onnx test.parquet scores --features income,debt,late_payments,years_employed
    tamecert certify model.onnx --test test.parquet --predictions scores --key release.key

The model takes any number of rows: as one tensor, or as an input named after each column, as a scikit-learn pipeline does.
The table needs an id column, as Spark keeps no order.
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from pyspark.sql import SparkSession

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("model")
parser.add_argument("table", help="Parquet, or CSV with a header")
parser.add_argument("out", help="a new folder, for Parquet parts")
parser.add_argument("--features", required=True, help="the columns, in the model's order")
parser.add_argument("--id", default="id")
parser.add_argument("--output", help="the model's output of scores; by default its first that is no label")
given = parser.parse_args()
features, key, output = given.features.split(","), given.id, given.output

spark = SparkSession.builder.appName("tamecert scores").getOrCreate()
model = spark.sparkContext.broadcast(Path(given.model).read_bytes())


INPUT_TYPES = {"float": np.float32, "double": np.float64, "int64": np.int64, "int32": np.int32, "bool": bool, "string": object}


def score(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.value, options)
    # A classifier from scikit-learn gives its label first, and then its scores.
    wanted = output or next(each.name for each in session.get_outputs() if "float" in each.type or "double" in each.type)
    inputs = {each.name: INPUT_TYPES[each.type[len("tensor(") : -1]] for each in session.get_inputs()}
    for rows in batches:
        feed = {name: rows[features if len(inputs) == 1 else [name]].to_numpy(dtype) for name, dtype in inputs.items()}
        (scores,) = session.run([wanted], feed)
        # ZipMap makes a dictionary of each row's scores. Its keys are sorted, as scikit-learn's classes are.
        if isinstance(scores, list):
            scores = np.array([list(row.values()) for row in scores])
        yield pd.DataFrame({key: rows[key], "scores": list(scores.reshape(len(rows), -1).astype(np.float64))})


is_csv = ".csv" in given.table
table = spark.read.csv(given.table, header=True, inferSchema=True) if is_csv else spark.read.parquet(given.table)
schema = f"`{key}` {table.schema[key].dataType.simpleString()}, scores array<double>"
table.select(key, *features).repartition(spark.sparkContext.defaultParallelism).mapInPandas(score, schema).write.parquet(given.out)
spark.stop()
