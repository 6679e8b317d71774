"""Writes tails.json: binomial tails and the costs of pools, worked out apart from the checker.

Run `python test/checker/kernel/tails.py` with scipy and mpmath installed. The formulas are those of docs/reference/guarantees.md.
"""

import json
from math import comb, factorial, prod
from pathlib import Path

import mpmath
from scipy import stats

mpmath.mp.dps = 50


def least(m, k, bits):
    """The least U with P(Binomial(m, U) <= k) <= 2^-bits / 20."""
    if bits == 0:
        return float(stats.beta.isf(0.05, k + 1, m - k))
    low, high = mpmath.mpf(k) / m, mpmath.mpf(1)
    for _ in range(50):
        u = (low + high) / 2
        terms = (mpmath.binomial(m, j) * u**j * (1 - u) ** (m - j) for j in range(max(0, k - 400), k + 1))
        low, high = (low, u) if mpmath.fsum(terms) <= mpmath.mpf(2) ** -bits / 20 else (u, high)
    return float(high)


def tallied(counts, v):
    n, d = sum(counts), len(counts)
    ways = comb(2**v, d) * comb(n - 1, d - 1) * (factorial(n) // prod(map(factorial, counts)))
    return 10 + d.bit_length() + 2 * (d.bit_length().bit_length() - 1) + (ways - 1).bit_length()


TAILS = [
    *[(m, k, 0) for m, k in [(1, 0), (2, 1), (10, 0), (10, 3), (63, 62), (64, 32), (872, 78), (15222, 2354)]],
    *[(m, k, 0) for m, k in [(10**6, 0), (10**6, 999_999), (10**9, 1), (10**9, 10**8), (10**9, 5 * 10**8)]],
    *[(1000, 150, 57), (60000, 6540, 5743), (20000, 0, 1700)],
]
POOLS = [([1], 0), ([5], 8), ([1, 1], 1), ([3, 1], 2), ([1] * 256, 8), ([900, 60, 30, 9, 1], 13), ([20000, *range(1, 90)], 64)]

cases = {
    "tails": [{"m": m, "k": k, "bits": bits, "least": least(m, k, bits)} for m, k, bits in TAILS],
    "pools": [{"counts": counts, "v": v, "bits": tallied(counts, v)} for counts, v in POOLS],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(cases) + "\n")
