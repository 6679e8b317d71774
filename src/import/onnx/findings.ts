/** What one pass over a model finds out too late to act on. The import then starts again, knowing it. */
export class Findings {
  /** In a run: the inputs that decide a shape, and so are taken from the feeds as constants. */
  readonly fed = new Set<string>();
  /** The roles, by their `key`, that hold more short numbers than the budget allows. */
  readonly overBudget = new Set<string>();
  /** Inputs that switch an If, with the one value for which the model can be read. */
  readonly switches = new Map<string, boolean>();
  /** In a model that stores no weights: the inputs that stand for them. */
  weightInputs?: ReadonlySet<string>;
}

/** Thrown after adding to the findings. */
export class ImportAgain extends Error {}
