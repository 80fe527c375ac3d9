// The files that copied notes need beside them to be read as they were: patients and dates, the date order, the schema.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlessRefused } from '../../core/base/refusal';
import { readAlone, type Dating } from '../../core/time/reader';
import { accessForAll, accessForCopy } from '../../storage/access';
import { LIMITS, readBytes } from '../../storage/files';
import { makeFolder, saveFiles } from '../../storage/save';
import { folderWith } from '../files/ancestors';
import { isWithin } from '../files/noteLabels';
import { NotesTableDraft } from '../files/notesDraft';
import { NOTES_TABLE } from '../files/notesTable';
import { RULES_FILE, rulesNear, writeRules } from '../files/projectRules';
import { SETTINGS_FILE } from '../files/projectScheme';
import type { PlannedTask } from './exportPlan';

/** Rules that are there already may be those of other notes, and are only warned of. So are all, without `mayWrite`. */
export function carryDateOrder(dateOrder: Dating['order'], folder: string, mayWrite: boolean): string[] {
  const rules = unlessRefused(() => rulesNear(folder));
  if (dateOrder && mayWrite && !existsSync(join(folder, RULES_FILE))) {
    // The new file hides any above it, whose shares must still hold.
    writeRules(folder, { ...rules, guideline: undefined, dateOrder });
    return [];
  }
  const [own, there] = [dateOrder, rules?.dateOrder].map((order) => order ?? 'month-first');
  if (own === there) return [];
  return [
    `The notes' dates were read ${own}, and in ${folder} they are read ${there}. Set dateOrder in ${RULES_FILE}.`,
  ];
}

/** Anafora's settings and schema files. Those that are there already stay. */
export function carrySchemas(tasks: readonly PlannedTask[], out: string): string[] {
  const known = new Map<string, string | undefined>();
  const roots = new Set(tasks.flatMap(({ folder }) => folderWith(SETTINGS_FILE, folder, known) ?? []));
  if ((folderWith(SETTINGS_FILE, out) ?? out) !== out) return [];
  return [...roots].flatMap((root) => {
    const schemas = existsSync(join(root, '.schema'))
      ? readdirSync(join(root, '.schema'), { recursive: true, encoding: 'utf8' }).map((name) => join('.schema', name))
      : [];
    const names = [...schemas.filter((name) => statSync(join(root, name)).isFile()), SETTINGS_FILE];
    return names.flatMap((name) => {
      const [original, path] = [join(root, name), join(out, name)];
      const bytes = readBytes(original, LIMITS.xmlBytes);
      if (existsSync(path))
        return bytes.equals(readBytes(path, LIMITS.xmlBytes)) ? [] : [`${path} differs from the project's, and stays.`];
      makeFolder(dirname(path));
      saveFiles([{ path, content: [bytes], access: accessForCopy(original, dirname(path)) }]);
      return [];
    });
  });
}

/** An export's notes.csv and chronolens.json. */
export class PatientsAndDates {
  private readonly table: NotesTableDraft;
  private readonly orders = new Set<Dating['order']>();
  private readonly originals: string[] = [];
  private isAboveProject = false;

  constructor(private readonly out: string) {
    this.table = new NotesTableDraft(join(out, NOTES_TABLE));
  }

  add({ label, patient, dating, folder, notePath, files }: PlannedTask): string[] {
    const { order, tableDate, isTableDoubtful } = dating;
    this.orders.add(order);
    // The row that casts the doubt may not be exported, and the date would then be read month first.
    const isInDoubt = tableDate && isTableDoubtful && !readAlone(tableDate, 'doubtful');
    const row = { patient, date: isInDoubt ? undefined : tableDate };
    this.table.replace(label, row);
    this.originals.push(notePath ?? files[0].path);
    this.isAboveProject ||= isWithin(this.out, folder);
    return isInDoubt ? [`Its date is left out of ${NOTES_TABLE} until dateOrder is set in ${RULES_FILE}.`] : [];
  }

  save(): string[] {
    const { out } = this;
    if (this.originals.length === 0) return [];
    if (this.isAboveProject) return [`${out} holds the project too, so no patients and dates are written there.`];
    const warnings = [...this.orders].flatMap((order) => carryDateOrder(order, out, true));
    const copy = this.table.save(accessForAll(this.originals, out));
    if (copy) warnings.push(`The ${NOTES_TABLE} that was there had other patients or dates, and is kept as ${copy}.`);
    return warnings;
  }
}
