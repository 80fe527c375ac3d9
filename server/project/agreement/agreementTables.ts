// The figures of an agreement as tables of words, for the text report and the editor's page alike.
import { plural } from '../../core/base/plural';
import type { AttributeAgreement, LinkAgreement, Matched } from '../../core/scoring/agreement';
import { CONFIDENCE, type Interval } from '../../core/scoring/bootstrap';
import type { Agreement, AllAgreements, Group, Pair } from './agreement';

/** The first row is the heading, and the first cell of a row its name. */
export type Table = readonly (readonly string[])[];

export interface Section {
  readonly title: string;
  readonly tables: readonly Table[];
  /** For each attribute on which the two differ, who chose which value. */
  readonly confusions: readonly Table[];
}

const TITLES: Record<Group['condition'], string> = {
  blind: 'Blind: neither had suggestions',
  assisted: 'Assisted: one or both had suggestions',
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

function linkRow(row: LinkAgreement): string[] {
  const name = row.type === null ? `All ${row.kind}s` : `${row.kind} ${row.type || 'with no type'}`;
  return [
    row.closure ? name : `${name}, exact`,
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

function sectionOf({ condition, notes, patients, spans, attributes, links }: Group, annotators: Pair): Section {
  const tables = [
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
  return {
    title: `${TITLES[condition]} (${plural(notes, 'note')} of ${plural(patients, 'patient')})`,
    tables: tables.filter((table) => table.length > 1),
    confusions: attributes.flatMap((attribute) => confusionTable(attribute, annotators)),
  };
}

/** Where all the notes are of one condition, its figures stand once. */
export function sectionsOf({ annotators, groups }: Agreement): Section[] {
  return (groups.length === 2 ? groups.slice(0, 1) : groups).map((group) => sectionOf(group, annotators));
}

export function footnotesOf({ bootstrap: { resamples, seed }, remarks }: Agreement): string[] {
  return [`Intervals are from ${resamples} resamples of the patients, with seed ${seed}.`, ...remarks];
}

export interface PairPage extends Pick<Agreement, 'annotators' | 'disagreements' | 'passedOver'> {
  readonly sections: readonly Section[];
  readonly footnotes: readonly string[];
}

export interface AgreementPage {
  readonly pairs: readonly PairPage[];
  readonly passedOver: readonly string[];
}

export function pageOf(all: AllAgreements): AgreementPage {
  const pairs = all.pairs.map((pair) => {
    const { annotators, disagreements, passedOver } = pair;
    return { annotators, disagreements, passedOver, sections: sectionsOf(pair), footnotes: footnotesOf(pair) };
  });
  return { pairs, passedOver: all.passedOver };
}
