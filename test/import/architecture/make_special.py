"""Writes special-values.json: what SciPy gives for the series gates, and mpmath at 60 digits, rounded to binary64.

Usage: python test/import/architecture/make_special.py
"""
import json
from pathlib import Path

import mpmath
import numpy as np
from scipy import special

mpmath.mp.dps = 60
# With the numbers nearest to a zero of J0 and of sinc, where the series cancels most.
POINTS = [0.0, 1e-200, 0.3, -1.0, 2.404825557695773, 3.141592653589793, -17.5, 50.0, 73.25, -200.0, 1000.0]


def bessel(order, u):
    return mpmath.besselj(order, u)


def spherical(order, u):
    if u == 0:
        return order == 0
    return mpmath.sign(u) ** order * mpmath.sqrt(mpmath.pi / (2 * abs(u))) * mpmath.besselj(order + 0.5, abs(u))


def case(node, scipy, precise):
    exact = [float(precise(node.get("order", 0), mpmath.mpf(u))) for u in POINTS]
    return {"node": node, "points": POINTS, "scipy": scipy.tolist(), "mpmath": exact}


cases = [case({"gate": "sinc"}, special.sinc(np.array(POINTS) / np.pi), spherical)]
for n in (0, 1, 2, 7, 100):
    cases.append(case({"gate": "bessel-j", "order": n}, special.jv(n, POINTS), bessel))
    cases.append(case({"gate": "spherical-bessel", "order": n}, special.spherical_jn(n, POINTS), spherical))
lines = ",\n".join(json.dumps(one, separators=(",", ":"), allow_nan=False) for one in cases)
Path(__file__).with_name("special-values.json").write_text(f"[\n{lines}\n]\n")
