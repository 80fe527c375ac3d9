// Makes a task of each text of a brat folder, with its annotations as an Anafora file.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { annotatorNameProblem, fold } from '../../core/anafora/names';
import { GOLD, MACHINE, NO_ANNOTATIONS } from '../../core/annotation/annotations';
import { misalignment } from '../../core/annotation/checks';
import { Scheme } from '../../core/annotation/scheme';
import { plural } from '../../core/base/plural';
import { complaintOf, Refusal } from '../../core/base/refusal';
import { accessForAll, accessForCopy } from '../../storage/access';
import { decodeNote, LIMITS, readBytes, unreadable } from '../../storage/files';
import { saveFiles } from '../../storage/save';
import { folderWith } from '../files/ancestors';
import { requireRules, type Note } from '../files/note';
import { NOTES_TABLE, NotesTable } from '../files/notesTable';
import { adviceOnFormat } from '../files/otherFormats';
import { describePassedOver, groupByReason, type PassedOver } from '../files/passedOver';
import { RULES_FILE } from '../files/projectRules';
import { Schemes } from '../files/projectScheme';
import { FolderIndex, pathOf, type NoteTask, type Task } from '../files/tasks';
import { Project } from '../project';
import { recordOfText } from '../work/knownText';
import { labelsFromBrat, namesOutside, toLabels, typeMapOf, type Labels } from './bratLabels';
import { Destination, Stopped, type ImportResult, type Watching } from './destination';
import { foldersOfNamesakes } from './namesakes';
import { noteNameFault } from './noteNames';
import { carryDateOrder } from './projectFiles';

export interface BratOptions extends Watching {
  /** Whose the labels are. Without one, they are pre-annotation. */
  readonly annotator?: string;
  readonly pass?: string;
  /** Pairs such as `Disease=EVENT`. */
  readonly map?: readonly string[];
  /** Brat makes an empty .ann file for each note that nobody has opened, so by default it counts for nothing. */
  readonly keepEmpty?: boolean;
}

export function ownerProblem(annotator: string): string | undefined {
  return annotator === GOLD ? undefined : annotatorNameProblem(annotator);
}

function annPathOf({ notePath }: NoteTask): string {
  return notePath.replace(/(?:\.txt)?$/i, '.ann');
}

function readUtf8(path: string, limit: number): { bytes: Buffer; text: string } {
  const bytes = readBytes(path, limit);
  try {
    return { bytes, text: decodeNote(bytes, path, 'utf-8') };
  } catch (error) {
    throw unreadable(path, "it is not UTF-8, as brat's files must be", error);
  }
}

class BratImport {
  /** Those that were written under the name that was asked for. */
  files = 0;
  private readonly outsideSchema = new Set<string>();
  /** What is to be said of .ann files, for all of them together. */
  private readonly remarks: PassedOver[] = [];
  private readonly table?: NotesTable;

  constructor(
    private readonly root: string,
    private readonly destination: Destination,
    private readonly options: BratOptions,
    private readonly schemes: Schemes,
    private readonly types: ReadonlyMap<string, string>,
  ) {
    if (existsSync(join(root, NOTES_TABLE))) this.table = NotesTable.read(join(root, NOTES_TABLE));
  }

  get warnings(): string[] {
    const remarks = groupByReason(this.remarks).map(({ reason, names, count }) => {
      return `${names.join(', ')}${count > names.length ? ` and ${count - names.length} more` : ''}: ${reason}`;
    });
    if (this.outsideSchema.size === 0) return remarks;
    return [
      ...remarks,
      `The schema lacks ${[...this.outsideSchema].join(', ')}. They are kept in the files, but Anafora may not load them, and they are not suggested. To give types the schema's names, import into a new folder with --map, as in --map Disease=EVENT.`,
    ];
  }

  add(source: Note, within: string | undefined, namesakes: readonly Task[]): void {
    const { destination } = this;
    const { name, notePath } = source;
    requireRules(source);
    const fault = noteNameFault(name);
    if (fault) throw new Refusal(`That is no safe name for a note: ${fault}.`, { file: notePath });
    const folder = destination.folderOf({ name, within });
    const scheme = this.schemes.of(folder);
    const { bytes, text } = readUtf8(notePath, LIMITS.noteBytes);
    const labels = this.read(source, text, scheme);
    // What people have annotated is a note, whatever it looks like.
    const advice = labels.every(({ annotator }) => annotator === MACHINE) && adviceOnFormat(notePath, bytes);
    if (advice) throw new Refusal(advice, { file: notePath });
    const origin = relative(this.root, notePath);
    const { row, doubt } = this.table?.match(source, () => namesakes) ?? {};
    if (doubt) throw new Refusal(doubt);
    const access = accessForCopy(notePath, destination.out);
    const note = { name, within, bytes, origin, access, patient: row?.patient, date: row?.date };
    if (!destination.add({ ...note, hasLabels: labels.length > 0 })) return;
    const task = FolderIndex.of(folder, scheme).task(name);
    for (const each of labels) this.save(task, each, source, text);
  }

  private read(source: NoteTask, text: string, scheme: Scheme): Labels[] {
    const path = annPathOf(source);
    if (!existsSync(path)) return [];
    const { annotator = MACHINE, keepEmpty } = this.options;
    const name = relative(this.root, path);
    const remark = (reason: string): void => void this.remarks.push({ name, reason });
    const content = readUtf8(path, LIMITS.xmlBytes).text;
    if (content.trim() === '' && annotator !== MACHINE) {
      if (keepEmpty) return [toLabels(scheme.pass, annotator, NO_ANNOTATIONS, true)];
      remark(
        `An empty file is taken for a note that nobody opened. If ${annotator} found nothing to mark there, import again with --keep-empty.`,
      );
    }
    try {
      const { note, labels } = labelsFromBrat(
        { content, text, task: source.name, scheme, types: this.types },
        annotator,
      );
      const { unread, counting, hasSplitTrigger } = note;
      if (unread.length > 0)
        this.destination.warnings.push(
          `${name}: ${plural(unread.length, 'line is', 'lines are')} left out, first line ${unread[0]}. Anafora files have no place for comments, normalizations, sets of a type that is not symmetric, the arguments of events or the attributes of relations.`,
        );
      if (counting.remark) remark(`The offsets ${counting.remark}. Read so, every span is on its words.`);
      if (hasSplitTrigger) remark('Events that share a trigger and differ became entities on the same words.');
      for (const type of namesOutside(scheme.pass.schema, note.annotations)) this.outsideSchema.add(type);
      return labels;
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(error.message, { file: path }) : error;
    }
  }

  /** A second person's labels join the first's, but nobody's are replaced, and no suggestions join work that has begun. */
  private save(task: Task, labels: Labels, source: NoteTask, text: string): void {
    const { pass, annotator, progress, annotations, xml } = labels;
    const path = pathOf(task, { schema: pass.name, annotator, progress });
    const isInTheWay = task.files.some(
      (file) => file.pass.name === pass.name && (annotator === MACHINE || fold(file.annotator) === fold(annotator)),
    );
    if (isInTheWay && !(existsSync(path) && readBytes(path, LIMITS.xmlBytes).toString() === xml)) {
      const origin = relative(this.root, source.notePath);
      this.destination.warnings.push(`The labels of ${origin} are not imported: the note has others, which stay.`);
      return;
    }
    const access = accessForAll([annPathOf(source), source.notePath], task.folder);
    // Each span was checked against its words, so those inside a word are no sign of a changed text.
    const cutsWords = misalignment(annotations, text) !== undefined;
    saveFiles([
      ...(cutsWords ? recordOfText(task, annotator, { text, encoding: 'utf-8' }, access) : []),
      ...(isInTheWay ? [] : [{ path, content: xml, access, limit: LIMITS.xmlBytes }]),
    ]);
    if (!isInTheWay && annotator === (this.options.annotator ?? MACHINE)) this.files++;
  }
}

export async function importBrat(folder: string, out: string, options: BratOptions = {}): Promise<ImportResult> {
  const { annotator, keepEmpty, map = [] } = options;
  const problem = annotator === undefined ? undefined : ownerProblem(annotator);
  if (problem) throw new Refusal(problem);
  if (keepEmpty && annotator === undefined)
    throw new Refusal('--keep-empty needs --annotator, who completed the notes.');
  const root = resolve(folder);
  if (root === resolve(out)) throw new Refusal(`The notes are already in ${out}. Import into another folder.`);
  const schemes = new Schemes(options.pass);
  const types = typeMapOf(map, schemes.of(resolve(out)).pass.schema);
  const source = Project.open([root]);
  // Tasks of an earlier import may lie inside the folder.
  const tasks = source.notes.filter((task) => basename(task.notePath) !== task.name || existsSync(annPathOf(task)));
  if (tasks.length === 0)
    throw new Refusal('The folder has no .txt files, as a brat folder does.', {
      file: folder,
      advice:
        source.notes.length > 0 ? "Anafora's tasks need no import: open it." : 'To import a table, name its file.',
    });
  const read = new Set(tasks.map((task) => relative(root, annPathOf(task))));
  const unread = source.passedOver.filter(({ name }) => !read.has(name) && !name.endsWith('.conf'));
  const isOrphan = ({ name }: { name: string }): boolean => name.endsWith('.ann');

  const isNew = !existsSync(out) || readdirSync(out).length === 0;
  const table = join(root, NOTES_TABLE);
  const destination = new Destination(out, existsSync(table) ? table : tasks[0].notePath, options);
  destination.warnings.push(...describePassedOver(unread.filter((file) => !isOrphan(file))));
  for (const { name } of unread.filter(isOrphan))
    destination.failures.push(`${name} has no .txt file beside it in ${join(root, dirname(name))}.`);
  if (root.startsWith(resolve(out) + sep))
    destination.warnings.push(`${folder} lies inside the project, so its texts are listed as notes too. Move it out.`);
  const { order } = tasks[0].dating;
  if (order)
    destination.warnings.push(
      ...carryDateOrder(order, destination.out, isNew && !folderWith(RULES_FILE, destination.out)),
    );
  const importing = new BratImport(root, destination, options, schemes, types);
  const folders = foldersOfNamesakes(tasks, root);
  await destination.fill(async () => {
    for (const task of tasks) {
      try {
        const namesakes = folders.has(task)
          ? tasks.filter((other) => other !== task && fold(other.name) === fold(task.name))
          : [];
        importing.add(task, folders.get(task), namesakes);
      } catch (error) {
        if (error instanceof Stopped) throw error;
        destination.failures.push(complaintOf(error).message);
      }
      await setImmediate();
    }
  });
  destination.warnings.push(...importing.warnings);
  return destination.result(
    `The labels of ${plural(importing.files, 'file')} became ${annotator ? `${annotator}'s` : 'pre-annotation'}.`,
  );
}
