/** Rounds a model's trained weights for the least guarantee from its training data. Nothing is written or signed. */

import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { phrase } from "../../checker/base/index.js";
import { rejected } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { wantedOf } from "../claims/claims.js";
import { compressOn } from "../compress/index.js";
import { openTestbed } from "../compress/open.js";
import type { Compressed } from "../compress/result.js";
import type { Setup } from "../compress/standing.js";
import { readingOf } from "../measure/reading.js";
import { givenKind, taskChoiceOf } from "../model/task.js";
import type { CompressOptions } from "../options/calls.js";
import { option } from "../options/table.js";
import { type Derived, derive } from "./derive.js";
import { dataFilesOf } from "./evidence.js";
import { localise } from "./hub.js";
import { type GivenModel, importModel, originOf } from "./import.js";
import { referenceFiles } from "./reference.js";
import { demandDropped, judgingOf, type Rows, withRows } from "./rows.js";
import { type Stage, stage } from "./stage.js";

/** Sees the files that there will be, and all that are read, before the long work. It may refuse. */
export type OnRead = (own: readonly Source[], read: readonly Source[]) => void;

/** As `certify` would prove it, for the `stored` route. A model that can't be proved is still compressed. */
function proved(model: GivenModel, { runner, plans }: Rows, options: CompressOptions): Stage<Derived | undefined> {
  const dims = { ...plans[0]!.run!.session.dims, ...options.dims };
  return pipe(
    stage(options, () => ({ ...options, dims, output: runner.output, task: givenKind(options) ?? runner.task })),
    TE.flatMap((all) =>
      pipe(
        importModel(model, all),
        TE.flatMap((loaded) => derive(loaded, all)),
        TE.orElseW(() => TE.right(undefined)),
      ),
    ),
  );
}

/** An adapter's base is read, and stays where it is. */
const ownOf = (files: readonly Source[]): Source[] =>
  files.filter(({ name }, index) => index === 0 || !name.startsWith("base/"));

function setUp(model: GivenModel, rows: Rows, options: CompressOptions, onRead?: OnRead): Stage<Setup> {
  const { runner, reading } = rows;
  const plan = rows.plans[0]!;
  const files = [...runner.files, ...plan.run!.session.files];
  return pipe(
    TE.Do,
    TE.tap(() => stage(options, () => demandDropped(rows, options.drop))),
    TE.bind("reference", () => stage(options, () => referenceFiles(options.reference))),
    TE.tap(({ reference }) =>
      stage(options, () => onRead?.(ownOf(files), [...files, ...reference, ...dataFilesOf(plan)])),
    ),
    TE.bind("derived", () => proved(model, rows, options)),
    TE.flatMap(({ reference, derived }) =>
      stage(options, () => {
        const choice = derived ? taskChoiceOf(derived.predicate.task, derived.analysis) : options;
        const judging = judgingOf(originOf(model, options), runner, choice, true);
        return {
          plan,
          judging,
          files,
          reference,
          analysis: derived?.analysis,
          reading,
          delta: wantedOf(options).delta,
        };
      }),
    ),
  );
}

function compressLocal(model: GivenModel, options: CompressOptions, onRead?: OnRead): Stage<Compressed> {
  const { train, label } = options;
  if (train === undefined)
    return TE.left(
      rejected("usage", phrase`Give the rows that the model was fitted to with ${option("train")}.`, option("train")),
    );
  const origin = originOf(model, options);
  const reading = readingOf({ ...options, dims: origin.options.dims });
  return withRows(origin, { ...options, reading, sets: [{ path: train, label }] }, (rows) =>
    pipe(
      setUp(model, rows, options, onRead),
      TE.flatMap((setup) =>
        TE.bracket(
          stage(options, () =>
            openTestbed(origin.model, rows.runner, setup.plan, setup.reference, { ...options, ...origin.options }),
          ),
          (testbed) => stage(options, () => compressOn(testbed, setup, options)),
          (testbed) => stage({}, () => testbed.close()),
        ),
      ),
      TE.map((compressed) => ({
        ...compressed,
        files: ownOf(compressed.files),
        notes: [...rows.runner.notes, ...compressed.notes],
      })),
    ),
  );
}

export const compress = (model: GivenModel, options: CompressOptions, onRead?: OnRead): Stage<Compressed> =>
  TE.flatMap(localise(model, options), (local) => compressLocal(local.model, local.options, onRead));
