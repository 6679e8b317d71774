import json
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import tamecert
from tamecert import GoalsNotMet, TamecertError

FIXTURES = Path(__file__).parents[2] / "test"
AUC = {"metrics": [{"metric": "auc"}]}


def estimates(result):
    return {each["metric"]: each["estimate"] for each in result.results}


def code_of(call, *given, **options):
    with pytest.raises(TamecertError) as caught:
        call(*given, **options)
    return caught.value.code


@pytest.mark.parametrize(
    "form",
    [
        lambda scores, rows: scores,
        lambda scores, rows: list(scores),
        lambda scores, rows: scores[:, None],
        lambda scores, rows: np.c_[1 - scores, scores],
        lambda scores, rows: np.c_[1 - scores, scores].tolist(),
        lambda scores, rows: pd.Series(scores),
        lambda scores, rows: pd.Series(scores, rows.index),
        lambda scores, rows: pd.DataFrame({1: scores, 0: 1 - scores}),
    ],
)
def test_scores_in_any_form(form, rows, scores):
    # Features named as the classes must not be taken for the scores.
    frame = rows.rename(columns={"x": 0})
    found = estimates(tamecert.evaluate("model.pkl", frame, predictions=form(scores, rows)))
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(rows["label"], scores))
    assert found["recall"] == pytest.approx(metrics.recall_score(rows["label"], scores > 0.5))


@pytest.mark.parametrize("classes", [["NA", "a, b", '-c "d"'], [3, 1, 2]])
def test_classes_keep_their_order_and_spelling(classes):
    random = np.random.default_rng(1)
    scores = random.dirichlet([1, 1, 1], 200)
    labels = random.choice(classes, 200)
    answers = np.array(classes)[scores.argmax(axis=1)]
    rows = pd.DataFrame({"x": range(200), "label": labels})
    for options in ({"predictions": scores, "classes": np.array(classes)}, {"predictions": answers}):
        found = estimates(tamecert.evaluate("model.pkl", rows, **options))
        assert found["accuracy"] == pytest.approx(np.mean(answers == labels))
    assert code_of(tamecert.evaluate, "model.pkl", rows, predictions=scores) in ("usage", "unreadable")


def test_a_threshold_and_a_champion(rows, scores):
    Path("old.pkl").write_bytes(b"old")
    plan = {"threshold": np.float64(0.3), "metrics": [{"metric": "recall", "versus": "champion"}]}
    options = {"champion": "old.pkl", "champion_predictions": scores**2, "plan": plan}
    result = tamecert.evaluate("model.pkl", rows, predictions=np.c_[1 - scores, scores], **options)
    recalls = [metrics.recall_score(rows["label"], each > 0.3) for each in (scores, scores**2)]
    assert estimates(result)["recall"] == pytest.approx(recalls[0] - recalls[1])


def test_regression(rows):
    result = tamecert.evaluate("model.pkl", rows, label="x", task="regression", predictions=rows["x"] / 2)
    assert estimates(result)["mae"] == pytest.approx(metrics.mean_absolute_error(rows["x"], rows["x"] / 2))
    assert result.to_pandas()["upper"][0] == np.inf


def test_rows_are_never_paired_by_a_guess(rows, scores):
    series = pd.Series(scores, rows.index)
    assert code_of(tamecert.evaluate, "model.pkl", rows, predictions=series.sort_values()) == "usage"
    shuffled = rows.reset_index(drop=True).sample(frac=1, random_state=0)
    assert code_of(tamecert.evaluate, "model.pkl", shuffled, predictions=pd.Series(scores)) == "usage"
    assert code_of(tamecert.evaluate, "model.pkl", rows, predictions=scores[1:]) == "unreadable"
    by_name = series.rename_axis("case").sort_values()
    found = estimates(tamecert.evaluate("model.pkl", rows.rename_axis("case"), predictions=by_name, plan=AUC))
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(rows["label"], scores))


def test_a_certificate_from_a_dataframe_is_checked_later(rows, scores):
    keys = tamecert.keygen("-release")
    Path("model.pkl").rename("--help")
    plan = {"metrics": [{"metric": "accuracy", "by": ["region"], "atLeast": 0.6}]}
    signed = tamecert.certify("--help", rows, predictions=scores, plan=plan, evidence_only=True, key=keys.private)
    assert signed and signed.goals_met
    table = signed.to_pandas()
    expected = (rows["label"] == (scores > 0.5)).groupby(rows["region"], observed=True).mean()
    assert {group[0]: value for group, value in zip(table["group"][1:], table["estimate"][1:])} == pytest.approx(
        dict(expected)
    )

    checks = {"key": keys.public, "model": "--help", "allow": "evidence-only", "plan": plan}
    for test in (rows.astype({"region": object}), tamecert.save(rows, "-kept.parquet")):
        assert tamecert.verify(signed.certificate, test=test, **checks).json["checked"]["data"]
        assert tamecert.audit(signed.certificate, test=test, predictions=scores, **checks).json["checked"]["recount"]
    assert code_of(tamecert.verify, signed.certificate, test=rows[1:], **checks) == "digest"
    assert code_of(tamecert.audit, signed.certificate, test=rows, predictions=1 - scores, **checks) == "recount"
    assert code_of(tamecert.verify, signed.certificate, key=keys.public) == "condition"
    assert code_of(tamecert.explain, signed.certificate, key=tamecert.keygen("other").public) == "signature"
    assert "region" in tamecert.explain(signed.certificate, format="markdown")
    assert not tamecert.diff(signed.certificate, signed.certificate)["worse"]


def test_unmet_goals_raise_and_keep_the_results(rows, scores):
    options = {"predictions": scores, "plan": {"metrics": [{"metric": "auc", "atLeast": 0.99}]}, "evidence_only": True}
    for call, more in ((tamecert.evaluate, {}), (tamecert.certify, {"unsigned": True})):
        with pytest.raises(GoalsNotMet) as caught:
            call("model.pkl", rows, **options, **more)
        # As a process pool hands it back.
        error = pickle.loads(pickle.dumps(caught.value))
        assert error.code == "policy" and not error.result
        assert list(error.result.to_pandas()["status"]) == ["failed"]
        assert "GOALS NOT MET" in repr(error.result) and "GOALS NOT MET" in error.result._repr_html_()
    assert code_of(tamecert.verify, error.result.certificate, no_signature=True, allow="all") == "policy"
    assert not tamecert.verify(error.result.certificate, no_signature=True, allow=["all", "unmet"])


def test_a_key_reaches_no_command_line_or_file(rows, scores, scratch, monkeypatch):
    keys = tamecert.keygen("release")
    text = keys.private.read_text()
    secret = text.splitlines()[1]
    start = subprocess.Popen

    def watched(words, **options):
        assert secret not in " ".join(words)
        for folder in scratch.iterdir():
            assert folder.stat().st_mode & 0o077 == 0
            assert not any(secret.encode() in file.read_bytes() for file in folder.iterdir())
        return start(words, **options)

    monkeypatch.setattr(subprocess, "Popen", watched)
    options = {"predictions": scores, "evidence_only": True}
    signed = tamecert.certify("model.pkl", rows, key=text, **options)
    assert tamecert.verify(signed.certificate, key=keys.public.read_text(), allow="all").json["checked"]["signature"]
    with pytest.raises(TamecertError) as caught:
        tamecert.certify("model.pkl", rows, key=secret, **options)
    assert secret not in str(caught.value)
    assert code_of(tamecert.verify, signed.certificate, key=text) == "usage"


def test_users_text_stays_text(rows, scores):
    frame = rows.assign(**{"<b>": "<script>alert(1)</script>\x1b[2J"})
    result = tamecert.evaluate("model.pkl", frame, predictions=scores, by="<b>")
    page = result._repr_html_()
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page
    assert "\x1b" not in repr(result) and "no score was checked" in page


def test_mistakes_name_the_way_out(rows, scores):
    with pytest.raises(TamecertError, match="evidence_only="):
        tamecert.certify("model.pkl", rows, predictions=scores, unsigned=True)
    with pytest.raises(TamecertError, match="Save it"):
        tamecert.evaluate(object(), rows, predictions=scores)
    with pytest.raises(TypeError, match="label"):
        tamecert.evaluate("model.pkl", rows, lable="x")
    assert code_of(tamecert.evaluate, "model.pkl", rows, predictions=scores, plan={"threshold": np.nan}) == "usage"


def test_node_is_missing_or_old(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("TAMECERT_NODE", raising=False)
    with pytest.raises(tamecert.NodeError, match="Node 20 or later.*not found"):
        tamecert.size(at_least=0.8, expect=0.9)
    (tmp_path / "node").write_text("#!/bin/sh\necho v18.20.0\n")
    (tmp_path / "node").chmod(0o755)
    with pytest.raises(tamecert.NodeError, match="v18.20.0"):
        tamecert.size(at_least=0.8, expect=0.9)


def test_a_first_plan_runs_and_size_answers(rows, scores):
    plan = tamecert.plan("model.pkl", rows)
    assert len(tamecert.evaluate("model.pkl", rows, predictions=scores, plan=plan).results) == len(plan["metrics"])
    assert tamecert.size(at_least=0.85, expect=0.92) == tamecert.size(at_most=0.15, expect=0.08) > 100


def test_options_of_every_syntax():
    model = FIXTURES.parent / "examples/siren.onnx"
    ranges = {"input": (-1, 1), "*.weight": (-2, 2), "*.bias": (-2, 2)}
    signed = tamecert.certify(
        model, unsigned=True, ranges=ranges, holdout=(872, 0.09), samples=np.int64(1000), out="c.json"
    )
    assert signed.goals_met is None and signed.to_pandas().empty
    assert "range" in repr(signed) and "872" in json.dumps(signed.json)


def test_a_gguf_file_has_its_proof_beside_a_log():
    model = FIXTURES / "import/gguf/fixtures/quantised.gguf"
    signed = tamecert.certify(
        model, FIXTURES / "data/fixtures/logs/sums.eval", dims={"sequence": 8}, unsigned=True, out="c.json"
    )
    assert signed.json["structure"] and signed.results
    assert "no sample of real use" in repr(signed)


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
def test_a_booster_scores_a_dataframe_as_its_library_does(library, rows):
    frame = rows.assign(
        size=pd.Categorical(np.where(rows["x"] > 0.3, 30, 10), [30, 20, 10]), x=rows["x"].mask(rows["x"] > 1)
    )
    frame["region"] = frame["region"].mask(rows["x"] < -1)
    features = frame.drop(columns="label")
    if library == "xgboost":
        import xgboost

        model = xgboost.XGBClassifier(n_estimators=10, enable_categorical=True, n_jobs=1).fit(features, frame["label"])
        model.save_model("model.json")
    else:
        import lightgbm

        model = lightgbm.LGBMClassifier(n_estimators=10, verbose=-1, n_jobs=1).fit(features, frame["label"])
        model.booster_.save_model("model.json")
    result = tamecert.evaluate("model.json", frame, plan={"metrics": [{"metric": "brier"}]})
    expected = metrics.brier_score_loss(frame["label"], model.predict_proba(features)[:, 1])
    assert estimates(result)["brier"] == pytest.approx(expected, abs=1e-6)
