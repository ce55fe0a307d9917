/**
 * Gives an object other members, and returns what puts the old ones back. A member that someone has
 * replaced since is theirs, and stays.
 */
export function override<T extends object>(object: T, members: Partial<T>): () => void {
  const names = Object.keys(members) as (keyof T)[];
  const before = names.map((name) => Object.getOwnPropertyDescriptor(object, name));
  Object.assign(object, members);
  return () =>
    names.forEach((name, index) => {
      if (object[name] !== members[name]) return;
      const descriptor = before[index];
      if (descriptor) Object.defineProperty(object, name, descriptor);
      else delete object[name];
    });
}
