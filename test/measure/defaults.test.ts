/** Ways in which a false guarantee could pass with default settings. */
import { describe, expect, it } from "vitest";
import { certify, evaluate, verify } from "../../src/index.js";
import { isIdentifier } from "../../src/measure/units.js";
import { csv, echo, saved, succeeding } from "../support/rows.js";

const range = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index);
/** `echo(2)` answers 0 on each, so one row in ten is wrong. */
const row = (number) => `${number + 1},0,${Number(number % 10 === 0)}`;
const file = (header, rows) => saved({ "d.csv": csv(header, ...rows) })("d.csv");
const evaluated = (header, rows, options = {}) =>
  succeeding(evaluate(echo(2), { data: file(header, rows), ...options }));
const certified = (options) => succeeding(certify(echo(2), { unsigned: true, ...options }));

// scipy.stats.beta.ppf(0.95, k + 1, n - k)
const ONE_IN_10 = 0.39416330243650466;
const HUNDRED_IN_1000 = 0.11699153209636791;
const justAbove = (least) => (bound) => bound >= least && bound < least + 1.1e-5;

describe("repeated rows", () => {
  const copied = range(1000).map((number) => row(number % 10));

  it("count once", async () => {
    const { bound, countsAs } = await evaluated("a,b,y", copied);
    expect(countsAs).toBe("10");
    expect(bound).toSatisfy(justAbove(ONE_IN_10));
  });

  it("count in full where ids tell them apart, and the id is no feature", async () => {
    const { bound, unit, reading } = await evaluated(
      "caseId,a,b,y",
      copied.map((text, id) => `${id},${text}`),
    );
    expect([unit, reading]).toEqual(["caseId", { drop: ["caseId"] }]);
    expect(bound).toSatisfy(justAbove(HUNDRED_IN_1000));
  });

  it("are discounted in a training set too", async () => {
    const boundOf = async (rows) => (await certified({ train: file("a,b,y", rows) })).summary.train.bound;
    expect(await boundOf(range(1000).map(row))).toBeLessThan(0.45);
    expect(await boundOf(copied)).toBeGreaterThan(0.99);
  });
});

describe("identifiers", () => {
  it.each(["id", "ID", "patient_id", "Patient ID", "customerId", "PatientID", "id_cliente", "uuid", "user.id"])(
    "include %s",
    (name) => expect(isIdentifier(name)).toBe(true),
  );
  it.each(["valid", "PAID", "input_ids", "idle", "Humid", "width"])("don't include %s", (name) =>
    expect(isIdentifier(name)).toBe(false),
  );

  const visits = range(1000).map((number) => `${number},${number % 50},${row(number)}`);

  it("that repeat need an answer, even beside one that doesn't", async () => {
    await expect(evaluated("id,patient_id,a,b,y", visits)).rejects.toThrow(
      /`unit: "patient_id"`.*`drop: \["patient_id"\]`/,
    );
    expect((await evaluated("id,patient_id,a,b,y", visits, { drop: ["patient_id"] })).bound).toSatisfy(
      justAbove(HUNDRED_IN_1000),
    );
  });

  it("as the unit, make each patient one draw", async () => {
    const { units, loss, bound } = await evaluated("id,patient_id,a,b,y", visits, { unit: "patient_id" });
    // Five of 50 patients are always wrong, so this is Hoeffding's bound: 50·kl(0.1 ‖ q) = ln 20.
    expect([units, loss]).toEqual(["50", 0.1]);
    expect(50 * (0.1 * Math.log(0.1 / bound) + 0.9 * Math.log(0.9 / (1 - bound)))).toBeCloseTo(Math.log(20), 2);
  });

  it("with several rows are refused in a training set", () =>
    expect(certified({ train: file("id,patient_id,a,b,y", visits), unit: "patient_id" })).rejects.toThrow(
      /needs independent rows/,
    ));

  it("may not be empty", () =>
    expect(evaluated("id,a,b,y", ["1,1,0,0", ",2,0,0"])).rejects.toThrow(/row 3, column "id": it has no id/));
});

describe("a leak", () => {
  const train = file("a,b,y", range(2000).map(row));

  it("of 3% is refused", () =>
    expect(certified({ train, test: file("a,b,y", range(1000, 1970).map(row)) })).rejects.toThrow(
      /30 of the 1,000 test rows/,
    ));

  it("is not seen where training rows repeat as often", async () => {
    const common = (count, from) =>
      range(count, from).map((number) => row(number % 5 === 0 ? number % 50 : number + 100));
    const { summary } = await certified({
      train: file("a,b,y", common(2000, 0)),
      test: file("a,b,y", common(1000, 5000)),
    });
    expect(summary.test.overlap).toBe("200");
  });

  it("of the whole file is refused before any row is run", () =>
    expect(certified({ train, test: train })).rejects.toThrow(/hold the same files/));

  it("of one unit is refused", async () => {
    const withIds = (from) =>
      file(
        "id,a,b,y",
        range(100, from).map((number) => `${number},${row(number + 1000 * from)}`),
      );
    await expect(certified({ train: withIds(0), test: withIds(99) })).rejects.toThrow(
      /1 test rows have a value of "id"/,
    );
  });

  it("through a reference that is the model is refused", async () => {
    const at = saved({ "m.onnx": echo(2), "old.onnx": echo(2) });
    await expect(
      succeeding(certify(at("m.onnx"), { train, reference: at("old.onnx"), unsigned: true })),
    ).rejects.toThrow(/model's own weights/);
  });
});

it("a guarantee no better than a constant answer passes no gate", async () => {
  const { certificate } = await certified({ test: file("a,b,y", range(1000).map(row)) });
  const gated = (allow) => succeeding(verify(certificate, { noSignature: true, maxLoss: 0.3, allow }));
  await expect(gated(["all"])).rejects.toThrow(/\[policy\].*vacuous/);
  expect((await gated(["vacuous"])).test.vacuous).toBe(true);
});

it("a group of fewer than ten is never named", async () => {
  const rows = range(29).map(
    (number) => `${number < 10 ? "Large" : number < 19 ? "Nine" : `Person${number}`},${row(number)}`,
  );
  const { text, summary } = await certified({ test: file("name,a,b,y", rows), by: ["name"] });
  expect(text).not.toMatch(/Nine|Person/);
  expect(summary.test.parts.map(({ value, examples }) => [value, examples])).toEqual([
    ["Large", "10"],
    [null, "19"],
  ]);
  expect(summary.test.results.at(-1).rowsLeftOut).toBe("19");
});

it("the task's threshold is the one that was used", async () => {
  const test = file("a,y", ["1,1", "-1,0"]);
  const { certificate } = await succeeding(certify(echo(1, "Sigmoid"), { test, threshold: 0.3, unsigned: true }));
  expect(certificate.statement.predicate.task.threshold).toBe("0.3");
});

it("a single-precision score that equals the threshold is not above it", async () => {
  // 0.2 × 1.5 is 0.3 in single precision, which as a double is a little more.
  const { errors } = await succeeding(evaluate(echo(1), { data: file("a,y", ["0.2,0"]), threshold: 0.3 }));
  expect(errors).toBe("0");
});
