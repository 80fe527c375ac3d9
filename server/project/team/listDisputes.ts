// What a note's annotators differ on, in words.
import { present } from '../../core/adjudication/differences';
import type { Dispute } from '../../core/adjudication/rulings';
import { entityKey, linkKey } from '../../core/annotation/annotations';
import { disputeWords } from '../../core/editing/disputeWording';
import { contextOf, isLink, NO_PROPOSAL, rangeOf, viewOf } from '../../core/editing/view';
import type { ProjectTask } from '../files/note';
import type { Task, TaskFile } from '../files/tasks';
import type { Adjudication } from '../work/contest';
import { firstRound } from '../work/rounds';

export interface ListedDispute {
  readonly about: 'entity' | 'link';
  readonly kind: Dispute['match']['kind'];
  readonly start: number;
  readonly end: number;
  /** The entity's words, or those of the link's later end. */
  readonly words: string;
  /** What each annotator has. */
  readonly sides: Readonly<Record<string, string>>;
}

/** Each with the keys of both sides' items. */
function disputesIn({ contest, work }: Adjudication, task: Task, text: string): [ListedDispute, string[]][] {
  const view = viewOf({ ...contextOf(text, task.scheme.pass), contest }, work, NO_PROPOSAL);
  return view.items.flatMap((item): [ListedDispute, string[]][] => {
    const dispute = view.disputes.get(item.key);
    if (!dispute) return [];
    const { start, end } = rangeOf(item);
    const { sides } = disputeWords(dispute, contest, text);
    const listed: ListedDispute = {
      about: isLink(item) ? 'link' : 'entity',
      kind: dispute.match.kind,
      start,
      end,
      words: text.slice(start, end),
      sides: Object.fromEntries(contest.annotators.map((name, side) => [name, sides[side]])),
    };
    return [
      [listed, 'refs' in dispute ? present(dispute.refs).map(linkKey) : present(dispute.entities).map(entityKey)],
    ];
  });
}

/** Every two are compared, and what they differ on in one place is listed once, with what each annotator has there. */
export function listDisputes(task: ProjectTask, files: readonly TaskFile[], text: string): ListedDispute[] {
  const pairs = files.flatMap((first, i) => files.slice(i + 1).map((second) => firstRound(task, first, second, text)));
  const places = new Map<string, ListedDispute[]>();
  for (const [listed, keys] of pairs.flatMap((pair) => disputesIn(pair, task, text))) {
    const place = keys.map((key) => places.get(key)).find(Boolean) ?? [];
    place.push(listed);
    for (const key of keys) if (!places.has(key)) places.set(key, place);
  }
  return [...new Set(places.values())]
    .map((place) => {
      const sides = files.flatMap(({ annotator }) => {
        const said = new Set(place.flatMap(({ sides }) => (Object.hasOwn(sides, annotator) ? [sides[annotator]] : [])));
        return said.size > 0 ? [[annotator, [...said].join('; ')] as const] : [];
      });
      return { ...place[0], sides: Object.fromEntries(sides) };
    })
    .sort((a, b) => a.start - b.start);
}
