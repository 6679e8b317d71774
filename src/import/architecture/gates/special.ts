/** Special functions, each proved analytic from its power series. */
import { besselJ, MOST_ORDER, sphericalBessel } from "../../../layers/analytic.js";
import { defaulted } from "../fields.js";
import { gate } from "../gate.js";
import { whole } from "../kinds.js";

const fields = { order: defaulted(whole(0, MOST_ORDER), 0, `n, a whole number from 0 to ${MOST_ORDER}.`) };

export const special = {
  "bessel-j": gate({
    summary: "Jₙ(u), the Bessel function of the first kind, for a bounded u",
    fields,
    build: (_, [u], { order }) => besselJ(u, order),
  }),
  "spherical-bessel": gate({
    summary: "jₙ(u), the spherical Bessel function of the first kind, for a bounded u",
    fields,
    build: (_, [u], { order }) => sphericalBessel(u, order),
  }),
  sinc: gate({
    summary: "sin(u)/u, and 1 at 0, for a bounded u; the sinc of NumPy, SciPy and PyTorch is sinc(pi*u)",
    build: (_, [u]) => sphericalBessel(u, 0),
  }),
};
