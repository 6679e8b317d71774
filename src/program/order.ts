interface Vertex<T> {
  /** Rises in order of creation, so premises come first. */
  readonly serial: number;
  readonly premises: readonly T[];
}

/** The roots and all that they depend on, premises first. `follow` chooses the edges to walk. */
export function upstream<T extends Vertex<T>>(
  roots: Iterable<T>,
  follow: (vertex: T) => readonly T[] = (vertex) => vertex.premises,
): T[] {
  const reached = new Set(roots);
  for (const vertex of reached) for (const premise of follow(vertex)) reached.add(premise);
  return [...reached].sort((a, b) => a.serial - b.serial);
}
