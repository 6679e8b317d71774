"""Writes oracle.json: what the kernel's arithmetic is held to, from mpmath at 400 digits and exact fractions.

Run `python test/checker/kernel/oracle.py` with mpmath installed. The formulas are those of docs/reference/theory.md.
"""
import json
import math
import random
import sys
from fractions import Fraction
from pathlib import Path

from mpmath import e, exp, floor, log, mp, mpf, sqrt

mp.dps = 400
SCALE = 512
EPSILON = DELTA = mpf("0.05")
LARGEST = sys.float_info.max
# (y² + 7)/2⁵², for an integer y of 53 bits: its root passes a binary64 number by about one part in 2¹⁰².
BARELY_ABOVE_A_SQUARE = 7561391700868156.0


def scaled(x):
    return str(int(floor(x * 2**SCALE)))


def around(x):
    """The binary64 numbers next to x on either side, as strings; the same one twice if it is x."""
    if not isinstance(x, Fraction):
        sign, mantissa, exponent, _ = x._mpf_
        x = (-1) ** sign * int(mantissa) * Fraction(2) ** exponent
    near = float(max(-Fraction(LARGEST), min(x, Fraction(LARGEST))))
    low = near if near <= x else math.nextafter(near, -math.inf)
    high = near if near >= x else math.nextafter(near, math.inf)
    return [repr(end).replace("inf", "Infinity") for end in (low, high)]


def ends():
    rng = random.Random(1)
    edges = [5e-324, 1.5e-323, 2.225073858507201e-308, 2.2250738585072014e-308, 4.450147717014403e-308, 1e-12, 0.1,
             0.25, 1 - 2**-53, 1 + 2**-52, 2.0, 3.0, 9.0, 2.0**53, 2.0**53 - 1, 2.0**1023, LARGEST]
    positive = edges + [rng.uniform(1, 2) * 2.0 ** rng.randint(-60, 60) for _ in range(8)]
    pairs = [(a, a) for a in edges] + [(a, rng.choice([-1, 1]) * rng.choice(positive)) for a in positive * 2]
    pairs += [(-LARGEST, -LARGEST), (2.0**53, 1.0), (2.0**1023, 2.0), (0.1, -0.1)]
    exponents = [s * x for s in (1, -1) for x in (1e-300, 1e-12, 0.1, 1.0, 2.5, 37.0, 300.7, 699.9, 700.0)]
    return {
        "add": [[a, b, *around(Fraction(a) + Fraction(b))] for a, b in pairs],
        "multiply": [[a, b, *around(Fraction(a) * Fraction(b))] for a, b in pairs],
        "invert": [[a, *around(1 / Fraction(a))] for a in positive],
        "root": [[a, *around(sqrt(mpf(a)))] for a in [*positive, BARELY_ABOVE_A_SQUARE]],
        "log": [[a, *around(log(mpf(a)))] for a in positive],
        "exp": [[a, *around(exp(mpf(a)))] for a in exponents],
    }


def lg(x):
    return log(x, 2)


def stage(m, s, t, W, a, q, g, alpha, beta):
    n, r = W * (1 + a), W * q
    B = r * (r - 1) // 2 + 1 + lg(beta) + (n - 1) * lg(alpha + 2 * beta - 1)
    B += r * lg((2 * n - 1) * alpha + 2 * n * (beta - 1) + 2)
    cells = B + W * lg(e * max(W, m * mpf(2) ** t * (2 * s + g)) / W)
    return cells if a else min(cells, 1 + W * lg(2 * e * beta * max(W, m * mpf(2) ** t * s) / W))


def least(holds):
    low, high = 0, 1
    while not holds(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


def bounds(H, bits, delta=DELTA):
    real = lambda m: 32 * sqrt(log(2) * H(32 * m) / (2 * m)) / 31 + sqrt(log(2 / delta) / (2 * m))
    stored = lambda m: sqrt((bits * log(2) + log(2 / delta)) / (2 * m))
    return {
        "bits": str(bits),
        "K": str(least(lambda m: H(m) < m) - 1),
        "N": str(least(lambda m: real(m) <= EPSILON)),
        "stored": str(least(lambda m: stored(m) <= EPSILON)),
        "at": {m: [scaled(f(m)) for f in (H, real, stored)] for m in (1, 60000)},
    }


def classes():
    """The stages are worked out by hand for the programs of the same names in bounds.test.ts."""
    n = 10**12
    W = n * n + 2 * n + 1
    V, T = 30, 4
    return {
        "wide sigmoid": bounds(lambda m: stage(m, 1, 0, W, 2 * n, n, n, 1, 2), 32 * W),
        "wide relu in one stage": bounds(lambda m: stage(m, n + 1, n, W, 0, 0, 0, 1, 2), 32 * W),
        "half-spaces": bounds(lambda m: stage(m, 1, 0, 11, 0, 0, 0, 1, 1), 32 * 11),
        "sines after a relu": bounds(lambda m: stage(m, 3, 0, 3, 0, 0, 0, 1, 1) + stage(m, 3, 0, 3, 3, 6, 6, 3, 5), 96),
        "boosted trees": bounds(
            lambda m: V * lg(2 * (3 * (m + 1) + 2 * 2**5)) + 2 * V + T + stage(m, 1, 0, V + T, 0, 0, 0, 1, 1),
            (2 * V + T) + V * (3 + 32 + 1 + 5) + (V + T) * 32,
            DELTA / ((V + 1) * (V + 2) * T * (T + 1) * 5 * 6),
        ),
    }


def holdout(m, loss):
    """The least bound with 20 decimal places, and the one before it."""
    p, unit = mpf(loss), 10**20
    kl = lambda q: (p * log(p / q) if p else 0) + (1 - p) * log((1 - p) / (1 - q))
    units = least(lambda k: k >= unit or (mpf(k) / unit > p and kl(mpf(k) / unit) >= log(1 / DELTA) / m))
    return [str(m), loss, f"{units}e-20", f"{units - 1}e-20"]


integers = [1, 2, 3, 255, 256, 511, 512, 513, 1023, 10**6 + 3, 2**64 - 1, 10**60 + 7, 3**400]
oracle = {
    "scale": SCALE,
    "ln": [[str(n), scaled(log(n))] for n in integers],
    "exp": [[x, scaled(exp(x))] for x in (1, 37, 700)],
    "ends": ends(),
    "classes": classes(),
    "holdout": [holdout(872, "0.09"), holdout(100, "0"), holdout(10**12, "0.5"), holdout(20, "0.9")],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(oracle).replace("], ", "],\n") + "\n")
