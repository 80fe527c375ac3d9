// A labelled note as another hospital would have exported it, about another patient. The labels move with the words.
import { DateTime } from 'luxon';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isTime, type Entity, type EntityId } from '../server/core/annotation/annotations';
import { spanText, type Range } from '../server/core/text/span';
import type { Random } from '../server/model/network/random';
import { fullyLabelled, type LabelledNote } from '../server/model/network/targets';
import { INSTALL_ROOT } from '../server/model/runtime/install';

interface Replacement extends Range {
  readonly text: string;
}

type Change = (note: LabelledNote, random: Random) => LabelledNote;

function oneOf<T>(items: readonly T[], random: Random): T {
  return items[random.below(items.length)];
}

/** The ranges must not overlap. Text that is put in at an entity's start goes before it. */
function replaced(note: LabelledNote, replacements: readonly Replacement[], added: Entity[] = []): LabelledNote {
  const lastFirst = [...replacements].sort((a, b) => b.start - a.start);
  const text = lastFirst.reduce((all, each) => all.slice(0, each.start) + each.text + all.slice(each.end), note.text);
  const moved = (offset: number): number =>
    lastFirst.reduce((sum, { start, end, text }) => sum + (end <= offset ? text.length - (end - start) : 0), offset);
  const entities = note.annotations.entities.map((entity) => ({
    ...entity,
    span: entity.span.map(({ start, end }) => ({ start: moved(start), end: moved(end) })),
  }));
  const annotations = { ...note.annotations, entities: [...added, ...entities] };
  return fullyLabelled(note.name, text, annotations, note.coverage.stretches[0].linkTypes);
}

function replacedAll(note: LabelledNote, pattern: RegExp, by: (found: string) => string): LabelledNote {
  const found = [...note.text.matchAll(pattern)];
  return replaced(
    note,
    found.map(({ 0: text, index }) => ({ start: index, end: index + text.length, text: by(text) })),
  );
}

/** Each line of the file has names that can stand in each other's place. */
const DRUGS = readFileSync(join(INSTALL_ROOT, 'models', 'drugs.txt'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split(' '));
const KIND_OF_DRUG = new Map(DRUGS.flatMap((kind) => kind.map((drug) => [drug.toLowerCase(), kind])));

const otherDrugs: Change = (note, random) => {
  const chosen = new Map<string, string>();
  const replacements = note.annotations.entities.flatMap(({ span }) => {
    const old = spanText(span, note.text);
    const kind = KIND_OF_DRUG.get(old.toLowerCase());
    if (!kind) return [];
    const drug = chosen.get(old.toLowerCase()) ?? oneOf(kind, random);
    chosen.set(old.toLowerCase(), drug);
    return [{ ...span[0], text: /^[A-Z]/.test(old) ? drug[0].toUpperCase() + drug.slice(1) : drug }];
  });
  return replaced(note, replacements);
};

const DAY_FORMATS = [
  ...['M/d/yy', 'M/d/yyyy', 'MM/dd/yyyy', 'MM/dd/yy', 'yyyy-MM-dd', 'M-d-yy', 'dd.MM.yyyy', 'dd/MM/yyyy'],
  ...['MMMM d, yyyy', 'MMM d, yyyy', 'd MMMM yyyy', 'd MMM yyyy', 'dd-MMM-yyyy'],
];
const MONTH_FORMATS = ['M/yyyy', 'MM/yyyy', 'MMMM yyyy', 'MMM yyyy'];
const LOCALE = { locale: 'en-US', zone: 'utc' };

function readDate(words: string, formats: readonly string[]): DateTime | undefined {
  if (!/\d\d$/.test(words)) return undefined;
  for (const format of formats) {
    const date = DateTime.fromFormat(words, format, LOCALE);
    if (date.isValid) return date;
  }
  return undefined;
}

/** Every date moves by the same number of years, so that all keep their order. */
const otherDates: Change = (note, random) => {
  const years = random.below(11) - 5;
  const [dayFormat, monthFormat] = [oneOf(DAY_FORMATS, random), oneOf(MONTH_FORMATS, random)];
  const times = note.annotations.entities.filter(({ type }) => isTime(type)).map(({ span }) => span[0]);
  const wordsAt = (range: Range): string => spanText([range], note.text);
  // Where the day comes first, 3/4/19 would be misread.
  if (times.some((time) => /^(1[3-9]|[23]\d)[/.-]\d/.test(wordsAt(time)))) return note;
  const replacements = times.map((time) => {
    const [day, month] = [DAY_FORMATS, MONTH_FORMATS].map((formats) => readDate(wordsAt(time), formats));
    // "4 to 7 May 2018" shares its month, and keeps its form.
    const isShared = times.some(
      (other) => other.end <= time.start && time.start - other.end < 10 && !/\d{4}|\d.\d+.\d/.test(wordsAt(other)),
    );
    const date = isShared ? undefined : (day ?? month)?.plus({ years });
    const text =
      date?.toFormat(day ? dayFormat : monthFormat) ??
      wordsAt(time).replace(/\b(19|20)\d\d$/, (year) => String(Number(year) + years));
    return { ...time, text };
  });
  return replaced(note, replacements);
};

const NAMES = ['Okafor, Adaeze', 'LINDQVIST,PER', 'Maria T. Quiroga', 'Wen Zhao', 'Dubois, Henri J', 'Aisha Rahman'];

/** Fields that hold no event, and dates that hold none. A note with no date of its own may get one after its years. */
const withHeader: Change = (note, random) => {
  const { entities } = note.annotations;
  const format = oneOf(DAY_FORMATS, random);
  const dayIn = (year: number): string =>
    DateTime.fromObject({ year, ordinal: 1 + random.below(365) }, LOCALE).toFormat(format);
  const times = entities.filter(({ type }) => isTime(type)).map(({ span }) => spanText(span, note.text));
  const years = times.flatMap((words) => /(?<=\b20|\d[/.-]\d+[/.-])\d\d\b/.exec(words)?.map(Number) ?? []);
  const today = 2001 + Math.max(years.length > 0 ? 0 : 10 + random.below(14), ...years);
  const isDatable = years.length === 0 || entities.every(({ properties }) => properties.DocTimeRel !== 'AFTER');
  const fields: [labels: string[], value: string, type?: string][] = [
    [['Patient', 'Name', 'PATIENT NAME'], oneOf(NAMES, random)],
    [['MRN', 'Unit No', 'Account #', 'CSN'], String(10_000 + random.below(9e7))],
    [['DOB', 'Date of Birth', 'Birthdate', 'D.O.B.', 'Born'], dayIn(1935 + random.below(60)), 'TIMEX3'],
    [['Sex', 'Gender'], oneOf(['F', 'M', 'Female', 'Male'], random)],
    [['Attending', 'Author', 'PCP', 'Provider'], `${oneOf(NAMES, random)}, MD`],
    [['Service', 'Dept', 'Location'], oneOf(['Medicine', 'Oncology', 'Surgery', '4 West', 'Outpatient'], random)],
  ];
  if (isDatable) fields.push([['Date of service', 'Visit Date', 'DOS', 'Date'], dayIn(today), 'DOCTIME']);
  const separator = oneOf(['\n', '\n', '    ', '\t', ' | '], random);
  const added: Entity[] = [];
  let header = '';
  for (const [labels, value, type] of random
    .shuffled(fields)
    .filter(([, , type]) => random.next() < (type ? 0.7 : 0.4))) {
    header += `${header && separator}${oneOf(labels, random)}: `;
    const span = [{ start: header.length, end: (header += value).length }];
    if (type) added.push({ id: type as EntityId, type, span, properties: type === 'TIMEX3' ? { Class: 'DATE' } : {} });
  }
  const hasHeader = entities.some(({ type }) => type === 'DOCTIME') || note.text.startsWith('[');
  return hasHeader ? note : replaced(note, [{ start: 0, end: 0, text: header + oneOf(['\n', '\n\n'], random) }], added);
};

const BULLETS = ['- ', '• ', '* ', '· ', '-', '  - ', 'o '];

/** Before each short line that follows another, in place of the bullet or number that it had. */
const withBullets: Change = (note, random) => {
  const bullet = oneOf(BULLETS, random);
  return replacedAll(note, /(?<=\S\r?\n)(?:[-•*] |\d+\. )?(?=[A-Za-z\d].{2,70}[^:\s]\r?$)/gm, () => bullet);
};

const flattened: Change = (note, random) => {
  const spaces = ' '.repeat(oneOf([2, 2, 2, 3, 4, 1], random));
  return replacedAll(note, /\r?\n/g, () => spaces);
};

/** Each with the share of notes that it is made in. Case and hard wrapping are varied by the setting `variation`. */
const CHANGES: readonly [Change, number][] = [
  [otherDrugs, 0.6],
  [otherDates, 0.5],
  [withBullets, 0.1],
  [withHeader, 0.2],
  [flattened, 0.2],
];

/** For a note that is labelled in full. */
export const inAnotherLayout: Change = (note, random) =>
  CHANGES.reduce((changed, [change, share]) => (random.next() < share ? change(changed, random) : changed), note);
