"""Made-up loans for the examples."""

import numpy as np
import pandas as pd


def loans(rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    income = random.lognormal(10.5, 0.5, rows)
    debt = random.beta(2, 4, rows)
    # "NA" is North America, and no missing value.
    region = random.choice(["NA", "EU", "APAC"], rows)
    purpose = random.choice(["car", "home", "study"], rows)
    risk = 14 * (debt - 0.4) - 3 * (np.log(income) - 10.5) + 1.5 * (purpose == "car") + random.logistic(size=rows)
    table = {
        "income": income,
        "debt": debt,
        "region": region,
        "purpose": purpose,
        "default": np.where(risk > 0, "yes", "no"),
    }
    return pd.DataFrame(table).astype({"region": "category", "purpose": "category"})
