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
import { taskChoiceOf } from "../model/task.js";
import type { CompressOptions } from "../options/calls.js";
import { option } from "../options/table.js";
import { type Derived, derive } from "./derive.js";
import { dataFilesOf } from "./evidence.js";
import { localise } from "./hub.js";
import { type GivenModel, importModel } from "./import.js";
import { planned } from "./planned.js";
import { referenceFiles } from "./reference.js";
import { demandDropped, filesRunBy, type Sets, setupOf, withSets } from "./sets.js";
import { type Stage, stage } from "./stage.js";

type Planned = ReturnType<typeof planned<CompressOptions>>;

/** Sees the files that there will be, and all that are read, before the long work. It may refuse. */
export type OnRead = (own: readonly Source[], read: readonly Source[]) => void;

/** As `certify` would prove it, for the `stored` route. A model that can't be proved is still compressed. */
function proved(
  model: GivenModel,
  { runner, train, kind }: Sets,
  options: CompressOptions,
): Stage<Derived | undefined> {
  const all = {
    ...options,
    dims: { ...train!.model.run!.session.dims, ...options.dims },
    output: runner!.output,
    task: kind,
  };
  return pipe(
    importModel(model, all),
    TE.flatMap((loaded) => derive(loaded, all)),
    TE.orElseW(() => TE.right(undefined)),
  );
}

/** An adapter's base is read, and stays where it is. */
const ownOf = (files: readonly Source[]): Source[] =>
  files.filter(({ name }, index) => index === 0 || !name.startsWith("base/"));

function setUp(model: GivenModel, sets: Sets, { plan, options, origin }: Planned, onRead?: OnRead): Stage<Setup> {
  const { runner, reading } = sets;
  const set = sets.train!;
  const files = filesRunBy(runner, [set.model]);
  return pipe(
    stage(options, () => {
      demandDropped(sets, plan);
      const reference = referenceFiles(options.reference);
      onRead?.(ownOf(files), [...files, ...reference, ...dataFilesOf(set)]);
      return reference;
    }),
    TE.bindTo("reference"),
    TE.bind("derived", () => proved(model, sets, options)),
    TE.map(({ reference, derived }) => {
      const choice = derived ? taskChoiceOf(derived.predicate.task, derived.analysis) : options;
      const task = { ...setupOf(origin.model, runner, choice), hasMargin: true };
      return {
        set,
        plan,
        task,
        files,
        reference,
        analysis: derived?.analysis,
        reading,
        delta: wantedOf(options).delta,
      };
    }),
  );
}

function compressLocal(model: GivenModel, settled: Planned, onRead?: OnRead): Stage<Compressed> {
  const { plan, options, origin } = settled;
  if (options.train === undefined)
    return TE.left(
      rejected("usage", phrase`Give the rows that the model was fitted to with ${option("train")}.`, option("train")),
    );
  return withSets({ ...options, origin, plan, choice: options }, (sets) =>
    pipe(
      setUp(model, sets, settled, onRead),
      TE.flatMap((setup) =>
        TE.bracket(
          stage(options, () =>
            openTestbed(origin.model, sets.runner!, setup.set.model, setup.reference, {
              ...options,
              ...origin.options,
            }),
          ),
          (testbed) => stage(options, () => compressOn(testbed, setup, options)),
          (testbed) => stage({}, () => testbed.close()),
        ),
      ),
      TE.map((compressed) => ({
        ...compressed,
        files: ownOf(compressed.files),
        notes: [...sets.runner!.notes, ...compressed.notes],
      })),
    ),
  );
}

export const compress = (model: GivenModel, options: CompressOptions, onRead?: OnRead): Stage<Compressed> =>
  pipe(
    localise(model, options),
    TE.bind("settled", (local) => stage(options, () => planned(local.model, local.options))),
    TE.flatMap((local) => compressLocal(local.model, local.settled, onRead)),
  );
