// Problems, on the items that they concern.
import { entityKey, linkKey, resolveLinks } from '../../core/annotation/annotations';
import type { Problem } from '../../core/annotation/checks';
import { fixesFor, type Fix } from '../../core/editing/fixes';
import { isLink } from '../../core/editing/view';
import type { OpenNote } from '../session/openNote';
import { problemsOf } from '../../core/time/dateChecks';
import { choose } from './prompter';
import type { ActionContext } from './actionContext';

export interface PlacedProblem extends Problem {
  /** Empty for one that cannot be drawn, such as a span outside the text. */
  readonly keys: readonly string[];
  fixes(): Fix[];
}

/** A missing DocTimeRel is left out while one is suggested. */
export function placedProblems({ work, context, view }: OpenNote): PlacedProblem[] {
  const { text, schema } = context;
  const resolved = new Map(resolveLinks(work.annotations).map((each) => [each.link, each]));
  const isSuggested = ({ code, entities }: Problem): boolean => {
    const item = code === 'missing-doctimerel' && view.byKey.get(entityKey(entities[0]));
    return Boolean(item && !isLink(item) && item.values.some(({ name }) => name === 'DocTimeRel'));
  };
  return problemsOf(context, work, true)
    .filter((problem) => !isSuggested(problem))
    .map((problem) => {
      const links = problem.links.flatMap((link) => resolved.get(link) ?? []).map(({ ref }) => linkKey(ref));
      const keys = [...links, ...problem.entities.map(entityKey)].filter((key) => view.byKey.has(key));
      return { ...problem, keys, fixes: () => fixesFor(problem, resolved, schema, text) };
    });
}

/** Of the item in focus, else of its sentence, else of any. */
export async function fixProblem({ note, cursor, prompter }: ActionContext): Promise<string | void> {
  const problems = placedProblems(note);
  const here = new Set<string>(cursor.itemsHere().map(({ key }) => key));
  const problem =
    problems.find(({ keys }) => keys.includes(cursor.item?.key ?? '')) ??
    problems.find(({ keys }) => keys.some((key) => here.has(key))) ??
    problems.find((each) => each.fixes().length > 0);
  if (!problem) return 'There is no problem to fix.';
  const fixes = problem.fixes().map(({ title, edit }) => ({ label: title, value: edit }));
  note.edit(await choose(prompter, problem.message, fixes));
}
