import os
import tempfile

import numpy as np
import pandas as pd
import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test works in its own folder, and must leave no temporary file."""
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    # No loader would accept it.
    (tmp_path / "model.pkl").write_bytes(b"\x80\x04 not a model")
    yield temporary
    assert list(temporary.glob("tamecert*")) == []


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    x = random.normal(size=600)
    region = pd.Categorical(random.choice(["NA", "EU", "-x"], 600))
    frame = pd.DataFrame({"x": x, "region": region, "label": (x + random.normal(size=600) > 0).astype(int)})
    return frame.set_axis(random.permutation(2000)[:600])


@pytest.fixture
def scores(rows):
    return 1 / (1 + np.exp(-2 * rows["x"].to_numpy()))
