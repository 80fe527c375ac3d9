// Patients' notes as a history reads them, and projects that hold them.
import { join } from 'node:path';
import Papa from 'papaparse';
import { parseMarkup } from '../../server/core/annotation/markup';
import { THYME } from '../../server/core/annotation/schema';
import { NO_DECISIONS, NO_WORK } from '../../server/core/annotation/work';
import { entityKey, resolveLinks } from '../../server/core/annotation/annotations';
import { contextOf, NO_PROPOSAL, viewOf } from '../../server/core/editing/view';
import { courseRows, COURSES_HEADER } from '../../server/core/history/courseTable';
import { historyOf, readNote } from '../../server/core/history/history';
import { readTerms } from '../../server/project/files/termsFile';
import { GOLD, makeTask, put, scratch } from './files';

export const TERMS = `term,concept,kind,code,parts
FOLFOX,folfox,drug,35806596,oxaliplatin;5-FU
oxaliplatin,,drug,1318011,
5-FU,fluorouracil,drug,,
tamoxifen,,drug,1436678,
Arimidex,anastrozole,drug,,
anastrozole,,,1348265,
colectomy,,procedure,4079713,
radiation therapy,radiotherapy,procedure,,
pneumonia,,condition,255848,
`;

export const termsFrom = (content) => readTerms(put(join(scratch(), 'terms.csv'), content));
export const parseCsv = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

/**
 * `told` is a date, a space and markup. Its labels are confirmed, or only suggested if it starts with "?". In a pair, it
 * comes with the `scores` and the `source` of each suggestion.
 */
function read(note, i, terms) {
  const [told, { scores, source = 'model' } = {}] = [note].flat();
  const [, mark, date, markup] = /^(\??)(\S+) ([^]*)/.exec(told);
  const { text, annotations } = parseMarkup(markup);
  const context = contextOf(text, { schema: THYME, withLinks: true }, { tableDate: date === '-' ? undefined : date });
  const proposal = {
    ...NO_PROPOSAL,
    entities: annotations.entities.map(({ type, span, properties }) => ({ type, span, properties, source })),
    properties: Object.fromEntries(
      annotations.entities.map((entity) => [
        entityKey(entity),
        { Experiencer: { [entity.properties.Experiencer || 'PATIENT']: 1 }, ...scores },
      ]),
    ),
    givenLinks: resolveLinks(annotations).map(({ ref }) => ref),
  };
  const view = mark
    ? viewOf(context, NO_WORK, proposal)
    : viewOf(context, { annotations, decisions: NO_DECISIONS }, scores ? proposal : NO_PROPOSAL);
  return readNote({ note: `n${i}`, path: `/n${i}`, context, view, takesSuggestions: mark === '?' }, terms);
}

export function historyFrom(notes, terms = termsFrom(TERMS)) {
  return historyOf(notes.map((told, i) => read(told, i, terms)));
}

export const rowsFrom = (...notes) => parseCsv(COURSES_HEADER + courseRows('p', historyFrom(notes).courses));

/** `tamoxifen 2019-01-10..2019-03-10 to 2019-05`, with whatever else is unusual. */
export function sayRow(row) {
  const bound = (name) => row[name] || `${row[`${name}_min`]}..${row[`${name}_max`]}`;
  const when = row.status === 'happened' ? `${bound('start')} to ${bound('end')}` : `${row.status} ${row.start}`.trim();
  return [
    row.concept,
    when,
    row.ongoing === 'yes' && 'ongoing',
    row.review === 'suggested' && '?',
    row.conflict && `⚠ ${row.conflict}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** `patients` has each one's notes as `date markup`. They are named `<patient>_<index>`, and have gold unless `isRaw`. */
export function patientProject(patients, { isRaw = false, terms = TERMS } = {}) {
  const folder = scratch();
  const rows = Object.entries(patients).flatMap(([patient, notes]) =>
    notes.map((told, i) => {
      const [, date, markup] = /^(\S+) ([^]*)/.exec(told);
      makeTask(folder, `${patient}_${i}`, markup, isRaw ? {} : { [GOLD]: markup });
      return `${patient}_${i},${patient},${date}\n`;
    }),
  );
  put(join(folder, 'notes.csv'), `note,patient,date\n${rows.join('')}`);
  if (terms) put(join(folder, 'terms.csv'), terms);
  return folder;
}
