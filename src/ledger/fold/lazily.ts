/**
 * Gives the object a member that is worked out when it is first read or stored. Most of a long session is dropped from
 * the journal before that. `compute` must give the same whenever it runs, or reading in pieces would differ.
 */
export function lazily<Base extends object, Key extends string, Value>(
  base: Base,
  key: Key,
  compute: () => Value,
): Base & Record<Key, Value> {
  const settle = (value: Value): Value => {
    Object.defineProperty(base, key, { value, writable: true, enumerable: true, configurable: true });
    return value;
  };
  const accessors = { get: () => settle(compute()), set: settle, enumerable: true, configurable: true };
  return Object.defineProperty(base, key, accessors) as Base & Record<Key, Value>;
}
