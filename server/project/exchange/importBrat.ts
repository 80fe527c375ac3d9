// Makes a task of each text of a brat folder, with its annotations as an Anafora file.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { annotatorNameProblem, fold, type Progress } from '../../core/anafora/names';
import { EMPTY_DOCUMENT } from '../../core/anafora/read';
import { writeAnafora } from '../../core/anafora/write';
import { GOLD, isTime, MACHINE, resolveLinks, VALUE, type Annotations } from '../../core/annotation/annotations';
import { choicesOf, typeSchema, type Schema } from '../../core/annotation/schema';
import { plural } from '../../core/base/plural';
import { complaintOf, Refusal } from '../../core/base/refusal';
import { readBrat } from '../../core/brat/read';
import type { BratNote } from '../../core/brat/write';
import { decodeNote, LIMITS, readBytes, unreadable } from '../../storage/files';
import { saveFiles } from '../../storage/save';
import { NOTES_TABLE, NotesTable } from '../files/notesTable';
import { describePassedOver } from '../files/passedOver';
import { Schemes } from '../files/projectScheme';
import { FolderIndex, pathOf, type NoteTask, type Task } from '../files/tasks';
import { Project } from '../project';
import { Destination, Stopped, type ImportResult, type Watching } from './destination';
import { foldersOfNamesakes } from './namesakes';
import { noteNameFault } from './noteNames';

export interface BratOptions extends Watching {
  /** Whose the labels are. Without one, they are pre-annotation. */
  readonly annotator?: string;
  readonly pass?: string;
}

interface Labels {
  readonly annotator: string;
  readonly progress: Progress;
  readonly xml: string;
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

function confirmedIn({ annotations, suggested }: BratNote): Annotations {
  const entities = annotations.entities.filter((entity) => !suggested.has(entity));
  const links = annotations.links.filter((link) => !suggested.has(link));
  return { entities, links: resolveLinks({ entities, links }).map(({ link }) => link) };
}

function namesOutside(schema: Schema, { entities, links }: Annotations): string[] {
  const ofEntities = entities.flatMap(({ type, properties }) => {
    const known = typeSchema(schema, type)?.properties.map(({ name }) => name);
    if (!known) return [type];
    return Object.keys(properties).filter((name) => !known.includes(name) && !(name === VALUE && isTime(type)));
  });
  const ofLinks = links.filter(({ kind, type }) => type && !choicesOf(schema, kind, 'Type').includes(type));
  return [...ofEntities, ...ofLinks.map(({ type }) => type)];
}

class BratImport {
  readonly outsideSchema = new Set<string>();
  /** Those that were written under the name that was asked for. */
  files = 0;
  private readonly schemes: Schemes;
  private readonly table?: NotesTable;

  constructor(
    private readonly root: string,
    private readonly destination: Destination,
    private readonly options: BratOptions,
  ) {
    this.schemes = new Schemes(options.pass);
    if (existsSync(join(root, NOTES_TABLE))) this.table = NotesTable.read(join(root, NOTES_TABLE));
  }

  add(source: NoteTask, within: string | undefined, namesakes: readonly Task[]): void {
    const { destination } = this;
    const { name, notePath } = source;
    const fault = noteNameFault(name);
    if (fault) throw new Refusal(`That is no safe name for a note: ${fault}.`, { file: notePath });
    const folder = destination.folderOf({ name, within });
    const scheme = this.schemes.of(folder);
    const { bytes, text } = readUtf8(notePath, LIMITS.noteBytes);
    const labels = this.labelsOf(source, text, scheme.pass);
    const origin = relative(this.root, notePath);
    const { row, doubt } = this.table?.match(source, () => namesakes) ?? {};
    if (doubt) throw new Refusal(doubt);
    const note = { name, within, bytes, origin, hasLabels: labels.length > 0, patient: row?.patient, date: row?.date };
    if (!destination.add(note)) return;
    const task = FolderIndex.of(folder, scheme).task(name);
    for (const each of labels) this.save(task, each, origin);
  }

  /** What an export marked as suggested never becomes a person's. */
  private labelsOf(source: NoteTask, text: string, { schema, problem }: Task['scheme']['pass']): Labels[] {
    const path = annPathOf(source);
    if (!existsSync(path)) return [];
    if (problem) throw new Refusal(problem);
    const content = readUtf8(path, LIMITS.xmlBytes).text;
    const read = (annotator: string): ReturnType<typeof readBrat> => {
      try {
        return readBrat(content, text, schema, { task: source.name, annotator });
      } catch (error) {
        throw error instanceof Refusal ? new Refusal(error.message, { file: path }) : error;
      }
    };
    const labels = (annotator: string, annotations: Annotations, progress: Progress): Labels[] =>
      annotations.entities.length > 0
        ? [{ annotator, progress, xml: writeAnafora(EMPTY_DOCUMENT, annotations, { progress, schema }) }]
        : [];

    const { annotator = MACHINE } = this.options;
    const note = read(annotator);
    if (note.unread.length > 0)
      this.destination.warnings.push(
        `${relative(this.root, path)}: ${plural(note.unread.length, 'line is', 'lines are')} left out, first line ${note.unread[0]}. Anafora files have no place for comments, normalizations, equivalences, the arguments of events or the attributes of relations.`,
      );
    for (const name of namesOutside(schema, note.annotations)) this.outsideSchema.add(name);
    if (annotator === MACHINE) return labels(MACHINE, note.annotations, 'completed');
    if (note.suggested.size === 0)
      return labels(annotator, note.annotations, note.isFinished ? 'completed' : 'inprogress');
    return [
      ...labels(annotator, confirmedIn(note), 'inprogress'),
      ...labels(MACHINE, read(MACHINE).annotations, 'completed'),
    ];
  }

  /** A second person's labels join the first's, but nobody's are replaced, and no suggestions join work that has begun. */
  private save(task: Task, { annotator, progress, xml }: Labels, origin: string): void {
    const { pass } = task.scheme;
    const path = pathOf(task, { schema: pass.name, annotator, progress });
    const isInTheWay = task.files.some(
      (file) => file.pass.name === pass.name && (annotator === MACHINE || fold(file.annotator) === fold(annotator)),
    );
    if (!isInTheWay) {
      saveFiles([{ path, content: xml, access: this.destination.access, limit: LIMITS.xmlBytes }]);
      if (annotator === (this.options.annotator ?? MACHINE)) this.files++;
    } else if (!existsSync(path) || readBytes(path, LIMITS.xmlBytes).toString() !== xml)
      this.destination.warnings.push(`The labels of ${origin} are not imported: the note has others, which stay.`);
  }
}

export async function importBrat(folder: string, out: string, options: BratOptions = {}): Promise<ImportResult> {
  const { annotator } = options;
  const problem = annotator === undefined ? undefined : ownerProblem(annotator);
  if (problem) throw new Refusal(problem);
  const root = resolve(folder);
  if (root === resolve(out)) throw new Refusal(`The notes are already in ${out}. Import into another folder.`);
  const source = Project.open([root]);
  // Tasks of an earlier import may lie inside the folder.
  const tasks = source.notes.filter((task) => basename(task.notePath) !== task.name || existsSync(annPathOf(task)));
  if (tasks.length === 0)
    throw new Refusal('The folder has no .txt files, as a brat folder does.', {
      file: folder,
      advice: 'To import a table, name its file.',
    });
  const read = new Set(tasks.map((task) => relative(root, annPathOf(task))));
  const unread = source.passedOver.filter(({ name }) => !read.has(name) && !name.endsWith('.conf'));
  const isOrphan = ({ name }: { name: string }): boolean => name.endsWith('.ann');

  const destination = new Destination(out, tasks[0].notePath, options);
  destination.warnings.push(...describePassedOver(unread.filter((file) => !isOrphan(file))));
  for (const { name } of unread.filter(isOrphan))
    destination.failures.push(`${name} has no .txt file beside it in ${join(root, dirname(name))}.`);
  if (root.startsWith(resolve(out) + sep))
    destination.warnings.push(`${folder} lies inside the project, so its texts are listed as notes too. Move it out.`);
  const importing = new BratImport(root, destination, options);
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
  if (importing.outsideSchema.size > 0)
    destination.warnings.push(
      `The schema lacks ${[...importing.outsideSchema].join(', ')}. They are kept in the files, but Anafora may not load them, and they are not suggested.`,
    );
  return destination.result(
    `The labels of ${plural(importing.files, 'file')} became ${annotator ? `${annotator}'s` : 'pre-annotation'}.`,
  );
}
