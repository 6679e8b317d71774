/** Every value inside a JSON value, at any depth, with its path. */
export function fieldsOf(value, path = []) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const further = [...path, Array.isArray(value) ? Number(key) : key];
    return [{ path: further, value: inner }, ...fieldsOf(inner, further)];
  });
}

/** A copy with one value replaced, or left out if `value` is undefined. */
export function withField(whole, [key, ...rest], value) {
  const inner = rest.length > 0 ? withField(whole[key], rest, value) : value;
  if (Array.isArray(whole)) return inner === undefined ? whole.toSpliced(key, 1) : whole.with(key, inner);
  const { [key]: _, ...others } = whole;
  return inner === undefined ? others : { ...whole, [key]: inner };
}
