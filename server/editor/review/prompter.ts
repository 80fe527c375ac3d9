import type { Choice } from '../../core/editing/wording';

/** How an action asks the annotator something. Both answer undefined when dismissed. */
export interface Prompter {
  pick(title: string, choices: readonly Choice[]): Promise<number | undefined>;
  input(title: string, value: string): Promise<string | undefined>;
}

export interface Option<T> extends Choice {
  readonly value: T;
}

/** Thrown to end an action quietly. */
export class Dismissed extends Error {}

export async function choose<T>(prompter: Prompter, title: string, options: readonly Option<T>[]): Promise<T> {
  const index = await prompter.pick(
    title,
    options.map(({ label, description, range }) => ({ label, description, range })),
  );
  if (index === undefined || !options[index]) throw new Dismissed();
  return options[index].value;
}

export function named(names: readonly string[]): Option<string>[] {
  return names.map((name) => ({ label: name, value: name }));
}
