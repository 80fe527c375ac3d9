/** The names whose value holds. */
export function classes(names: Record<string, unknown>): string {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(' ');
}
