// The corpus view's groups, and what its rows say.
import { addTo } from '../../server/core/base/collections';
import { naturally } from '../../server/core/base/naturalOrder';
import type { CorpusEntry, PassStatus, Stage } from '../../server/protocol';

export const GROUPINGS = {
  state: 'My state',
  patient: 'Patient',
  pass: 'Pass',
  person: 'Person',
} as const;

export type Grouping = keyof typeof GROUPINGS;

/** A note, as it stands in one pass. */
export interface NoteRow {
  readonly entry: CorpusEntry;
  readonly status: PassStatus;
}

export interface Group {
  /** Unique in the tree, so that a group stays open or closed while its rows change. */
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  readonly isOpen: boolean;
  /** Of a patient's group: the path of one of their notes. */
  readonly path?: string;
  readonly rows: readonly (Group | NoteRow)[];
}

const MOST_ROWS_OPEN = 500;

const STAGES: Record<Stage, string> = {
  held: 'Held back',
  open: 'Needs an annotator',
  annotating: 'Being annotated',
  ready: 'Ready to adjudicate',
  adjudicating: 'Being adjudicated',
  gold: 'Gold',
};

const MY_GROUPS = [
  'In progress',
  'Not started',
  'To adjudicate',
  'Completed',
  'With others',
  'Held back',
  'Gold',
] as const;
const WORK_GROUPS = ['In progress', 'Adjudicating', 'Completed', 'Adjudicated'] as const;

/** Gold waits for an adjudicator again when work was completed or changed after it. */
function canBeAdjudicated({ stage, waitsFor }: PassStatus): boolean {
  return stage === 'ready' || stage === 'adjudicating' || (stage === 'gold' && waitsFor.length > 0);
}

function ownRow(entry: CorpusEntry): NoteRow {
  return { entry, status: entry.passes.find(({ pass }) => pass === entry.pass) as PassStatus };
}

function everyRow(entries: readonly CorpusEntry[]): NoteRow[] {
  return entries.flatMap((entry) => entry.passes.map((status) => ({ entry, status })));
}

function groupBy(rows: readonly NoteRow[], titlesOf: (row: NoteRow) => readonly string[]): Map<string, NoteRow[]> {
  const groups = new Map<string, NoteRow[]>();
  for (const row of rows) for (const title of new Set(titlesOf(row))) addTo(groups, title, row);
  return groups;
}

function inNaturalOrder(groups: Map<string, NoteRow[]>): [string, NoteRow[]][] {
  return [...groups].sort(([a], [b]) => naturally(a, b));
}

/** The groups that have rows, in the order of `titles`. */
function counted(
  parent: string,
  groups: Map<string, NoteRow[]>,
  titles: readonly string[],
  open: readonly string[],
): Group[] {
  return titles.flatMap((title) => {
    const rows = groups.get(title);
    if (!rows) return [];
    const isOpen = open.includes(title) && rows.length <= MOST_ROWS_OPEN;
    return [{ id: `${parent}/${title}`, title, summary: String(rows.length), isOpen, rows }];
  });
}

function goldOf(rows: readonly NoteRow[]): string {
  return `${rows.filter(({ status }) => status.stage === 'gold').length} of ${rows.length} gold`;
}

function myGroup({ entry: { state, hasRoom }, status }: NoteRow): (typeof MY_GROUPS)[number] {
  if (state === 'gold' && canBeAdjudicated(status)) return 'To adjudicate';
  if (state !== 'new') return ({ inprogress: 'In progress', completed: 'Completed', gold: 'Gold' } as const)[state];
  if (hasRoom) return 'Not started';
  if (canBeAdjudicated(status)) return 'To adjudicate';
  return status.stage === 'held' ? 'Held back' : 'With others';
}

function byState(entries: readonly CorpusEntry[]): Group[] {
  const groups = groupBy(entries.map(ownRow), (row) => [myGroup(row)]);
  return counted('state', groups, MY_GROUPS, ['In progress', 'Not started', 'To adjudicate']);
}

function byPatient(entries: readonly CorpusEntry[]): Group[] {
  const patients = groupBy(entries.map(ownRow), ({ entry }) => [entry.patient ?? 'Unknown patient']);
  const isOpen = entries.length <= MOST_ROWS_OPEN;
  return inNaturalOrder(patients).map(([title, rows]) => ({
    id: `patient/${title}`,
    title,
    summary: goldOf(rows),
    isOpen,
    path: rows[0].entry.patient === null ? undefined : rows[0].entry.path,
    rows,
  }));
}

function byPass(entries: readonly CorpusEntry[]): Group[] {
  return [...groupBy(everyRow(entries), ({ status }) => [status.pass])].map(([title, rows]) => {
    const id = `pass/${title}`;
    const stages = groupBy(rows, ({ status }) => [STAGES[status.stage]]);
    const groups = counted(id, stages, Object.values(STAGES), [STAGES.annotating, STAGES.ready, STAGES.adjudicating]);
    return { id, title, summary: goldOf(rows), isOpen: true, rows: groups };
  });
}

function workOf(person: string, { annotators, adjudicator, stage }: PassStatus): (typeof WORK_GROUPS)[number][] {
  const own = annotators.find(({ name }) => name === person);
  const annotating = own?.progress === 'completed' ? 'Completed' : 'In progress';
  const adjudicating = stage === 'gold' ? 'Adjudicated' : 'Adjudicating';
  return [...(own ? ([annotating] as const) : []), ...(adjudicator === person ? ([adjudicating] as const) : [])];
}

function byPerson(entries: readonly CorpusEntry[]): Group[] {
  const all = everyRow(entries);
  const people = groupBy(all, ({ status: { annotators, adjudicator } }) => [
    ...annotators.map(({ name }) => name),
    ...(adjudicator === null ? [] : [adjudicator]),
  ]);
  const named = inNaturalOrder(people).map(([title, rows]) => {
    const id = `person/${title}`;
    const awaited = rows.filter(({ status }) => status.waitsFor.includes(title)).length;
    const work = groupBy(rows, ({ status }) => workOf(title, status));
    const groups = counted(id, work, WORK_GROUPS, ['In progress', 'Adjudicating']);
    return { id, title, summary: `${awaited} waiting`, isOpen: true, rows: groups };
  });
  const vacancies = groupBy(all, ({ status }) =>
    status.waitsFor.filter((whom) => !people.has(whom)).map((whom) => `Waiting for ${whom}`),
  );
  return [...named, ...counted('vacancy', vacancies, [...vacancies.keys()].sort(naturally), [])];
}

export function groupsOf(entries: readonly CorpusEntry[], grouping: Grouping): Group[] {
  return { state: byState, patient: byPatient, pass: byPass, person: byPerson }[grouping](entries);
}

/** Whether the row is of the pass that the annotator's commands act in. */
export function isOwnPass({ entry, status }: NoteRow): boolean {
  return status.pass === entry.pass;
}

/** What menus go by: the annotator's state, and then `adjudicable` if it is. */
export function contextOf(row: NoteRow): string | undefined {
  if (!isOwnPass(row)) return undefined;
  return canBeAdjudicated(row.status) ? `${row.entry.state} adjudicable` : row.entry.state;
}

function whoHas(progress: string, { annotators }: PassStatus, me?: string): string {
  return annotators
    .filter((each) => each.progress === progress && each.name.normalize() !== me?.normalize())
    .map(({ name }) => name)
    .join(', ');
}

function whoDidWhat(status: PassStatus, me?: string): string[] {
  const [completed, working] = [whoHas('completed', status, me), whoHas('inprogress', status, me)];
  const adjudicator =
    status.adjudicator && `${status.adjudicator} ${status.stage === 'gold' ? 'adjudicated' : 'is adjudicating'}`;
  const uncompared = status.uncompared.map(
    ({ name, why }) => `${name} ${why === 'new' ? 'not compared' : 'changed since compared'}`,
  );
  return [
    ...uncompared,
    adjudicator,
    working && `${working} in progress`,
    completed && `${completed} completed`,
  ].flatMap((words) => words || []);
}

/** What matters most comes first, since the side bar is narrow. The row's icon shows my own state. */
export function describe(row: NoteRow, me: string, share?: number): string {
  const { entry, status } = row;
  return [
    share !== undefined && `${Math.round(100 * share)}%`,
    !isOwnPass(row) && status.pass,
    status.stage === 'gold' && entry.state !== 'gold' && 'gold',
    status.stage === 'ready' && 'ready',
    status.stage === 'held' && 'held back',
    ...whoDidWhat(status, isOwnPass(row) ? me : undefined),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** A line for each pass. */
export function describePasses({ passes }: CorpusEntry): string[] {
  return passes.map((status) => {
    const outlook = [
      status.stage === 'gold' && 'gold',
      status.waitsFor.length > 0 && `waits for ${status.waitsFor.join(' and ')}`,
    ];
    return `${status.pass}: ${[...outlook.filter(Boolean), ...whoDidWhat(status)].join(' · ')}`;
  });
}
