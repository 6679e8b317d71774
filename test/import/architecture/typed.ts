/** Compiled by builder.test.ts against the built package, and never run. */
import { type Architecture, type ArchitectureNode, build } from "tamecert";

const start = { tamecert: "architecture/1", inputs: { x: { shape: [4, "n"], range: [0, null] } } } as const;

const layer = (units: number): ArchitectureNode[] => [{ gate: "dense", units, type: "int8" }, { gate: "relu" }];

export const plain: Architecture = {
  ...start,
  task: "multiclass",
  nodes: [{ gate: "repeat", times: "layers", nodes: layer(8) }, { gate: "swish", beta: "trainable" }, ...layer(2)],
};

build(plain);
build({
  ...start,
  gates: {
    dawson: { chain: [{ name: "f", derivative: "1 - 2*x*f", initial: 0 }] },
    log: { series: { centre: 1, first: 1, numerator: "-n", denominator: "n + 1" } },
    beta: {
      analytic: "Euler's beta",
      inputs: ["a", "b"],
      domain: [
        [1, 2],
        [1, 3],
      ],
    },
    scaled: { parameters: { a: { shape: [4] } }, expression: "a*x" },
    block: { nodes: [{ gate: "dawson" }, { gate: "scaled" }] },
  },
  nodes: [{ gate: "residual", nodes: [{ gate: "block" }] }],
});

build({ ...start, nodes: [{ gate: "bessel-j", order: 2 }, { gate: "spherical-bessel" }, { gate: "sinc" }] });

// @ts-expect-error a series without its denominator
build({ ...start, gates: { mine: { series: { numerator: 1 } } }, nodes: [{ gate: "mine" }] });
// @ts-expect-error an unknown gate
build({ ...start, nodes: [{ gate: "rellu" }] });
// @ts-expect-error an unknown gate, beside an own one
build({ ...start, gates: { mine: { expression: "x" } }, nodes: [{ gate: "yours" }] });
// @ts-expect-error a missing field
build({ ...start, nodes: [{ gate: "linear" }] });
// @ts-expect-error another gate's field
build({ ...start, nodes: [{ gate: "relu", units: 3 }] });
// @ts-expect-error a field on an own gate
build({ ...start, gates: { mine: { expression: "x" } }, nodes: [{ gate: "mine", units: 3 }] });
// @ts-expect-error a wrong word
build({ ...start, nodes: [{ gate: "moe", experts: 2, units: 2, routing: "best" }] });
// @ts-expect-error a mistake inside a block
build({ ...start, nodes: [{ gate: "residual", nodes: [{ gate: "linear", units: true }] }] });
// @ts-expect-error an unknown type
build({ ...start, type: "double", nodes: [{ gate: "relu" }] });
// @ts-expect-error an unknown field of the file
build({ ...start, nodes: [{ gate: "relu" }], ouputs: ["0"] });
