// What a command did not read, and why.

const MOST_NAMES = 10;

export interface PassedOver {
  readonly name: string;
  /** One or more whole sentences. */
  readonly reason: string;
}

/** Files that were not read, for one reason. */
export interface PassedOverGroup {
  readonly reason: string;
  /** The first few. */
  readonly names: readonly string[];
  readonly count: number;
}

export function passOver(tasks: readonly { readonly name: string }[], reason: string): PassedOver[] {
  return tasks.map(({ name }) => ({ name, reason }));
}

export function groupByReason(items: readonly PassedOver[], mostNames: number = MOST_NAMES): PassedOverGroup[] {
  const groups = new Map<string, { reason: string; names: string[]; count: number }>();
  for (const { name, reason } of items) {
    const group = groups.get(reason) ?? { reason, names: [], count: 0 };
    groups.set(reason, group);
    group.count++;
    if (group.names.length < mostNames) group.names.push(name);
  }
  return [...groups.values()];
}

/** A line for each reason. */
export function describePassedOver(items: readonly PassedOver[], mostNames?: number): string[] {
  return groupByReason(items, mostNames).map(({ reason, names, count }) => {
    const more = count > names.length ? ` and ${count - names.length} more` : '';
    return `Skipped ${names.join(', ')}${more}. ${reason}`;
  });
}
