// The figures of an agreement as tables of words, for the text report and the editor's page alike.
import { isThymeKind } from '../../core/annotation/linkForms';
import { plural } from '../../core/base/plural';
import type { AttributeAgreement, LinkAgreement, LinkRow, Matched, Measures } from '../../core/scoring/agreement';
import { CONFIDENCE, type Interval } from '../../core/scoring/bootstrap';
import type { OverallMeasures, Pooled } from '../../core/scoring/overall';
import type { Agreement, AllAgreements, OverallAgreement, Pair } from './agreement';
import type { Group, Grouped } from './groups';

/** The first row is the heading, and the first cell of a row its name. */
export type Table = readonly (readonly string[])[];

export interface Section {
  readonly title: string;
  readonly tables: readonly Table[];
  /** For each attribute on which the two differ, who chose which value. */
  readonly confusions: readonly Table[];
}

const TITLES: Record<Group['condition'], string> = {
  blind: 'Blind: nobody had suggestions',
  assisted: 'Assisted: someone had suggestions',
  unknown: 'Not known to be blind or assisted',
  all: 'All together',
};
const INTERVAL = `${CONFIDENCE * 100}% interval`;

const figure = (value: number | null): string => value?.toFixed(3) ?? '-';
const range = (interval: Interval | null): string => interval?.map(figure).join(' to ') ?? '-';

function spanRow(name: string, { first, second, firstMatched, f1, interval }: Matched): string[] {
  return [name, ...[first, second, firstMatched].map(String), figure(f1), range(interval)];
}

function attributeRow({ type, property, compared, agreed, undecided, kappa, interval }: AttributeAgreement): string[] {
  return [`${type} ${property}`, ...[compared, agreed, undecided].map(String), figure(kappa), range(interval)];
}

function linkRowName({ kind, type, closure }: LinkRow): string {
  const name = type === null ? `All ${kind}s` : `${kind} ${type || (isThymeKind(kind) ? 'with no type' : '')}`.trim();
  return closure ? name : `${name}, exact`;
}

function linkRow(row: LinkAgreement): string[] {
  return [
    linkRowName(row),
    `${row.firstMatched} of ${row.first}`,
    `${row.secondMatched} of ${row.second}`,
    figure(row.f1),
    range(row.interval),
  ];
}

function confusionTable(
  { type, property, compared, agreed, confusion }: AttributeAgreement,
  [first, second]: Pair,
): Table[] {
  if (!confusion || agreed === compared) return [];
  const rows = confusion.counts.map((counts, i) => [confusion.values[i], ...counts.map(String)]);
  return [[[`${type} ${property}: ${first} ↓, ${second} →`, ...confusion.values], ...rows]];
}

function pairTables({ spans, attributes, links }: Measures, annotators: Pair): Table[] {
  return [
    [
      ['Spans', ...annotators, 'Matched', 'F1', INTERVAL],
      ...spans.flatMap(({ type, exact, overlapping }) => [
        spanRow(`${type}, exact`, exact),
        spanRow(`${type}, overlapping`, overlapping),
      ]),
    ],
    [['Attributes', 'Compared', 'Agreed', 'Undecided', 'Kappa', INTERVAL], ...attributes.map(attributeRow)],
    [['Links, with closure', ...annotators.map((name) => `${name} matched`), 'F1', INTERVAL], ...links.map(linkRow)],
  ];
}

function overallTables({ spans, attributes, links }: OverallMeasures): Table[] {
  const row = (name: string, { compared, matched, f1, interval }: Pooled): string[] => [
    name,
    ...[compared, matched].map(String),
    figure(f1),
    range(interval),
  ];
  const pooled = ['Compared', 'Matched', 'Pooled F1', INTERVAL];
  return [
    [
      ['Spans', ...pooled],
      ...spans.flatMap(({ type, exact, overlapping }) => [
        row(`${type}, exact`, exact),
        row(`${type}, overlapping`, overlapping),
      ]),
    ],
    [
      ['Attributes', 'Compared', 'All agreed', 'Alpha', INTERVAL],
      ...attributes.map(({ type, property, compared, agreed, alpha, interval }) => [
        `${type} ${property}`,
        ...[compared, agreed].map(String),
        figure(alpha),
        range(interval),
      ]),
    ],
    [['Links, with closure', ...pooled], ...links.map((link) => row(linkRowName(link), link))],
  ];
}

export interface Figures {
  readonly sections: readonly Section[];
  readonly footnotes: readonly string[];
}

/** Where all the notes are of one condition, its figures stand once. */
function figuresOf<M>(
  { groups, bootstrap: { resamples, seed }, remarks }: Grouped<M>,
  tablesOf: (group: M) => Table[],
  confusionsOf: (group: M) => Table[] = () => [],
): Figures {
  const sections = (groups.length === 2 ? groups.slice(0, 1) : groups).map((group) => ({
    title: `${TITLES[group.condition]} (${plural(group.notes, 'note')} of ${plural(group.patients, 'patient')})`,
    tables: tablesOf(group).filter((table) => table.length > 1),
    confusions: confusionsOf(group),
  }));
  return {
    sections,
    footnotes: [`Intervals are from ${resamples} resamples of the patients, with seed ${seed}.`, ...remarks],
  };
}

export function pairFigures(agreement: Agreement): Figures {
  const { annotators } = agreement;
  return figuresOf<Measures>(
    agreement,
    (group) => pairTables(group, annotators),
    ({ attributes }) => attributes.flatMap((attribute) => confusionTable(attribute, annotators)),
  );
}

export function overallFigures(overall: OverallAgreement): Figures {
  return figuresOf(overall, overallTables);
}

export interface PairPage extends Figures, Pick<Agreement, 'annotators' | 'disagreements' | 'passedOver'> {}

export interface AgreementPage {
  readonly overall?: Figures & Pick<OverallAgreement, 'annotators'>;
  readonly pairs: readonly PairPage[];
  readonly passedOver: readonly string[];
}

export function pageOf({ overall, ...all }: AllAgreements): AgreementPage {
  const pairs = all.pairs.map((pair) => {
    const { annotators, disagreements, passedOver } = pair;
    return { annotators, disagreements, passedOver, ...pairFigures(pair) };
  });
  return {
    overall: overall ? { annotators: overall.annotators, ...overallFigures(overall) } : undefined,
    pairs,
    passedOver: all.passedOver,
  };
}
