// Which column of a table holds what.
import { Refusal } from '../../core/base/refusal';

/** `line` numbers the parts of a note that takes several rows, and `revision` tells its versions apart. */
export const ROLES = ['text', 'id', 'patient', 'date', 'line', 'revision'] as const;
export type Role = (typeof ROLES)[number];

/** Names of columns. One that is missing is looked for under its usual names, and an empty one is not wanted. */
export type Columns = Partial<Record<Role, string>>;

/** In place of the column for `line` or `revision`: later rows come later. */
export const ROW_ORDER = 'row-order';

/** The surest first. They include those of OMOP, MIMIC, i2b2 and Epic's Clarity and Caboodle. */
const USUAL: Record<Role, string> = {
  text: 'text notetext reporttext documenttext notebody body content report note narrative observationblob',
  id: 'noteid documentid docid reportid id rowid note clinicalnotekey orderprocid notecsnid',
  patient:
    'patient patientid personid subjectid patid mrn patmrnid patientmrn patientdurablekey patientnum personsourcevalue empi',
  date: 'date notedate documentdate servicedate dateofservice chartdate notedatetime charttime dateofservicdttm serviceinstant contactdate reportdate reportdatetime',
  line: 'line noteline linenumber linenum lineno linenbr',
  revision: '',
};

/** Usual names that a title or a cell may hold as well. */
const COMMON_WORD = /^(?:body|content|report|note|narrative|patient|date|line|id)$/;
const SHORT_NAME = /^(?:[^\s,;]{1,30} ?){1,3}$/;

export function plainName(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[\s_.-]/g, '');
}

export function isCommonWord(name: string): boolean {
  return COMMON_WORD.test(plainName(name));
}

/** The columns that can be found, as the header spells them. */
export function findColumns(header: readonly string[], wanted: Columns): Columns {
  const found: Columns = {};
  // Revisions may go by the date, which is then still the date.
  const taken = ROLES.flatMap((role) => (wanted[role] && role !== 'revision' ? [plainName(wanted[role])] : []));
  for (const role of ROLES) {
    const name = wanted[role];
    if (name === '') continue;
    const names = name ? [plainName(name)] : USUAL[role].split(' ').filter((usual) => !taken.includes(usual));
    const column =
      header.find((cell) => cell === name) ??
      names.map((each) => header.find((cell) => plainName(cell) === each)).find(Boolean);
    if (!column || (!name && plainName(column) === '')) continue;
    found[role] = column;
    taken.push(plainName(column));
  }
  return found;
}

/** A row with only a common word among its names may be a patient's, and is not repeated. */
function listOf(header: readonly string[], found: Columns): string {
  const known = Object.values(found);
  if (known.length < 2 && known.every((name) => isCommonWord(name) && plainName(name) !== 'id')) return '';
  return ` Its columns are ${header.filter((name) => name.length <= 40 && SHORT_NAME.test(name)).join(', ')}.`;
}

export function requireColumns(header: readonly string[], found: Columns, wanted: Columns, file: string): void {
  for (const role of ROLES) {
    const name = found[role];
    if (wanted[role] === ROW_ORDER && (role === 'line' || role === 'revision')) continue;
    if (name === undefined && (wanted[role] || role === 'text'))
      throw new Refusal(`The table has no column named ${wanted[role] || role}.`, {
        file,
        advice: `A row above the notes must name the columns, and --${role} says which has the ${role}.${listOf(header, found)}`,
      });
    if (name !== undefined && header.indexOf(name) !== header.lastIndexOf(name))
      throw new Refusal(`The table has two columns named ${name}.`, { file, advice: 'Rename one of them.' });
  }
}
