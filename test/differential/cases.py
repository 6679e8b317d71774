"""What the generators share. Each case is a model, rows, and the answers of the model's own library on them."""

import json
import os
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
warnings.simplefilter("ignore")


class Cases:
    def __init__(self, folder: str, seed: str) -> None:
        self.folder = Path(folder)
        self.seed = int(seed)
        self.random = np.random.default_rng(self.seed)
        self.listed: list[dict] = []

    def place(self, name: str) -> Path:
        place = self.folder / name.replace(" ", "-")
        place.mkdir(exist_ok=True)
        return place

    def add(self, name: str, model: str, data: str, rows: pd.DataFrame, answers: object, **more: object) -> None:
        """Labels the rows with the library's answers, but for every tenth, so that any other answer changes the count."""
        answers = np.asarray(answers)
        classes = np.unique(answers)
        assert len(classes) > 1, f"{name} always gives one answer"
        labels = answers.copy()
        labels[::10] = classes[(np.searchsorted(classes, answers[::10]) + 1) % len(classes)]
        rows, path = rows.assign(label=labels), self.place(name) / data
        if path.suffix == ".parquet":
            rows.to_parquet(path)
        elif path.suffix == ".jsonl":
            rows.to_json(path, orient="records", lines=True)
        else:
            rows.to_csv(path, index=False)
        self.expect(name, model, data, examples=len(rows), errors=int((labels != answers).sum()), **more)

    def expect(self, name: str, model: str, data: str, **more: object) -> None:
        self.listed.append({"name": name, "model": str(self.place(name) / model), "data": str(self.place(name) / data), **more})

    def finish(self) -> None:
        (self.folder / "cases.json").write_text(json.dumps(self.listed))
