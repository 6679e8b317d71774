"""Each npm package that the command loads late works from the wheel, which scripts/check-python.sh installs."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

CLONE = Path(__file__).parents[2]
ENVIRONMENT = os.environ.get("TAMECERT_INSTALLED")
pytestmark = pytest.mark.skipif(not ENVIRONMENT, reason="TAMECERT_INSTALLED names no environment with the wheel")


def installed(program, *words, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "NODE_PATH")}
    return subprocess.run(
        [Path(ENVIRONMENT, "bin", program), *words], capture_output=True, text=True, env=environment | variables
    )


def evaluate(model, data, *words):
    done = installed("tamecert", "evaluate", model, "--data", data, "--json", *words)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def save_onnx(nodes, given, outputs):
    from onnx import TensorProto, helper, save

    scores = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", outputs])
    graph = helper.make_graph(nodes, "test", [helper.make_tensor_value_info(*given)], [scores])
    save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), "model.onnx")


def test_it_certifies_with_neither_pandas_nor_numpy():
    shutil.copy(CLONE / "examples/digits.onnx", ".")
    pd.DataFrame(np.random.default_rng(0).random((50, 64))).add_prefix("p").assign(label=3).to_csv(
        "test.csv", index=False
    )
    script = """
import importlib.resources, importlib.util, tamecert
assert importlib.util.find_spec("numpy") is None
assert (importlib.resources.files("tamecert") / "py.typed").is_file()
keys = tamecert.keygen("release")
signed = tamecert.certify("digits.onnx", "test.csv", key=keys.private, plan={"metrics": [{"metric": "error"}]})
print(tamecert.audit(signed.certificate, key=keys.public, model="digits.onnx", test="test.csv", allow="vacuous"))
"""
    done = installed("python", "-c", script)
    assert "The audit counted again" in done.stdout, done.stderr


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "snappy", "zstd", "brotli"])
def test_a_booster_on_each_format(name, rows):
    import xgboost

    model = xgboost.XGBClassifier(n_estimators=5, n_jobs=1).fit(rows[["x"]], rows["label"])
    model.save_model("model.ubj")
    if name.startswith("t."):
        (rows.to_csv if name == "t.csv" else rows.to_excel)(name, index=False)
    else:
        rows.to_parquet(name, compression=name)
    assert evaluate("model.ubj", name)["results"][0]["estimate"] == pytest.approx(
        model.score(rows[["x"]], rows["label"])
    )


def test_logs():
    logs = CLONE / "test/data/fixtures/logs"
    for log in (logs / "sums.eval", *logs.glob("samples_sums_choice_*")):
        assert evaluate("model.pkl", log, "--evidence-only")["task"] == "graded"


def test_images():
    from onnx import TensorProto, helper
    from PIL import Image

    brightest_channel = helper.make_node("ReduceMean", ["pixel_values"], ["logits"], axes=[2, 3], keepdims=0)
    save_onnx([brightest_channel], ("pixel_values", TensorProto.FLOAT, ["batch", 3, 4, 4]), 3)
    for label, colour in enumerate(["red", "lime", "lime"]):
        Path(f"images/{label}").mkdir(parents=True)
        Image.new("RGB", (4, 4), colour).save(f"images/{label}/{label}.png")
    assert evaluate("model.onnx", "images", "--evidence-only")["results"][0]["estimate"] == pytest.approx(2 / 3)


def test_text():
    from onnx import TensorProto, helper
    from tokenizers import Tokenizer, models, pre_tokenizers

    tokenizer = Tokenizer(models.WordLevel({"?": 0, "bad": 1, "good": 2}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save("tokenizer.json")
    as_scores = helper.make_node("Cast", ["input_ids"], ["logits"], to=TensorProto.FLOAT)
    save_onnx([as_scores], ("input_ids", TensorProto.INT64, ["batch", 2]), 2)
    Path("t.csv").write_text("text,label\nbad good,1\ngood bad,0\ngood ?,1\n? bad,1\n")
    assert evaluate("model.onnx", "t.csv", "--evidence-only")["results"][0]["estimate"] == 0.75


def test_every_package_that_the_command_names_loads():
    engine = next(Path(ENVIRONMENT).glob("lib/*/site-packages/tamecert/engine"))
    command = (engine / "dist/tamecert.mjs").read_text()
    names = [
        name
        for name in json.loads((engine / "package.json").read_text())["dependencies"]
        if f'import("{name}")' in command
    ]
    assert "@huggingface/hub" in names
    script = "".join(f'await import("{name}");' for name in names)
    subprocess.run(["node", "--input-type=module", "--eval", script], cwd=engine, check=True)
    assert (engine / "python/tamecert/workers/score.py").is_file()


def test_the_script_says_that_node_is_missing():
    done = installed("tamecert", "--version", PATH="", TAMECERT_NODE="")
    assert done.returncode == 2 and "needs Node 20 or later" in done.stderr
