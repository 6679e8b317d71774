"""Saves an ONNX case with onnxruntime's outputs. A ZipMap becomes a matrix in sorted label order."""
import onnx
import onnxruntime
from cases import model_path, write_rows

onnxruntime.set_default_logger_severity(3)


def record(name, model, inputs):
    onnx.save(model, model_path(name))
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    results = session.run(None, inputs)
    matrices = [[[row[key] for key in sorted(row)] for row in r] if isinstance(r, list) else r for r in results]
    write_rows(name, inputs, {output.name: matrix for output, matrix in zip(session.get_outputs(), matrices)})
