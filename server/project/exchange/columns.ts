// Which column of a table holds what.
import { Refusal } from '../../core/base/refusal';

export const ROLES = ['text', 'id', 'patient', 'date'] as const;
export type Role = (typeof ROLES)[number];

/** Names of columns. One that is missing is looked for under its usual names, and an empty one is not wanted. */
export type Columns = Partial<Record<Role, string>>;

/** The surest first. They include those of OMOP, MIMIC and Epic's Clarity. */
const USUAL: Record<Role, readonly string[]> = {
  text: ['text', 'notetext', 'reporttext', 'documenttext', 'notebody', 'body', 'content', 'report', 'note'],
  id: ['noteid', 'documentid', 'docid', 'reportid', 'id', 'rowid', 'note'],
  patient: ['patient', 'patientid', 'personid', 'subjectid', 'patid', 'mrn'],
  date: ['date', 'notedate', 'documentdate', 'servicedate', 'dateofservice', 'chartdate', 'notedatetime', 'charttime'],
};

function plain(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[\s_.-]/g, '');
}

/** The columns that can be found, as the header spells them. */
export function findColumns(header: readonly string[], wanted: Columns): Columns {
  const found: Columns = {};
  const taken = ROLES.flatMap((role) => (wanted[role] ? [plain(wanted[role])] : []));
  for (const role of ROLES) {
    const name = wanted[role];
    if (name === '') continue;
    const names = name ? [plain(name)] : USUAL[role].filter((usual) => !taken.includes(usual));
    const column =
      header.find((cell) => cell === name) ??
      names.map((each) => header.find((cell) => plain(cell) === each)).find(Boolean);
    if (!column) continue;
    found[role] = column;
    taken.push(plain(column));
  }
  return found;
}

export function requireColumns(header: readonly string[], wanted: Columns, file: string): Columns {
  const found = findColumns(header, wanted);
  // A row in which no name is known may be a patient's, and is not repeated.
  const known = Object.keys(found).length > 0 ? ` Its columns are ${header.filter(Boolean).join(', ')}.` : '';
  for (const role of ROLES) {
    const name = found[role];
    if (name === undefined && (wanted[role] || role === 'text'))
      throw new Refusal(`The table has no column named ${wanted[role] || role}.`, {
        file,
        advice: `A row above the notes must name the columns, and --${role} says which has the ${role}.${known}`,
      });
    if (name !== undefined && header.indexOf(name) !== header.lastIndexOf(name))
      throw new Refusal(`The table has two columns named ${name}.`, { file, advice: 'Rename one of them.' });
  }
  return found;
}
