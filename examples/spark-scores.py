"""Scores an ONNX model on a table with Apache Spark, for `tamecert certify --predictions`.

    pip install pyspark pandas pyarrow onnxruntime
    spark-submit spark-scores.py model.onnx test.parquet scores --features income,debt,late_payments,years_employed
    tamecert certify model.onnx --test test.parquet --predictions scores --key release.key

The model takes one tensor of numbers, with any number of rows. The table needs an id column, as Spark keeps no order.
"""

import argparse
import os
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
parser.add_argument("--output", help="the model's output of scores; by default its first")
given = parser.parse_args()
features, key, output = given.features.split(","), given.id, given.output

spark = SparkSession.builder.appName("tamecert scores").getOrCreate()
model = spark.sparkContext.broadcast(Path(given.model).read_bytes())


def score(batches):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.value, options)
    wanted = [output or session.get_outputs()[0].name]
    for rows in batches:
        (scores,) = session.run(wanted, {session.get_inputs()[0].name: rows[features].to_numpy(np.float32)})
        yield pd.DataFrame({key: rows[key], "scores": list(scores.reshape(len(rows), -1))})


is_csv = ".csv" in given.table
table = spark.read.csv(given.table, header=True, inferSchema=True) if is_csv else spark.read.parquet(given.table)
schema = f"`{key}` {table.schema[key].dataType.simpleString()}, scores array<float>"
table.select(key, *features).repartition(spark.sparkContext.defaultParallelism).mapInPandas(score, schema).write.parquet(given.out)
spark.stop()
