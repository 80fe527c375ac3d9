// A brat folder: each note's text and .ann file, and annotation.conf.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { addTo } from '../../core/base/collections';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { BratConfiguration, writeBrat } from '../../core/brat/write';
import { accessForCopy } from '../../storage/access';
import { LIMITS, readBytes } from '../../storage/files';
import { copyAside, makeFolder, removeLeftovers, saveFiles } from '../../storage/save';
import { markAsExport, type ExportJob, type PlannedTask, type Writer, type Written } from './exportPlan';

/** A file that the export replaces is kept under another name, unless the export has each of its lines. */
function keepIfMore(path: string, content: string): string[] {
  if (!existsSync(path)) return [];
  const lines = new Set(['', ...content.split('\n')]);
  const earlier = readBytes(path, LIMITS.xmlBytes).toString().split(/\r?\n/);
  if (earlier.every((line) => lines.has(line))) return [];
  return [`The file that was there had lines that the export lacks, and is kept as ${copyAside(path)}.`];
}

export class BratFolder implements Writer {
  private readonly configuration = new BratConfiguration();
  private readonly written: string[] = [];

  constructor(private readonly job: ExportJob) {}

  async *add(planned: PlannedTask): AsyncIterable<Written> {
    const [note, folder] = [await this.job.read(planned), planned.out];
    const { task, text, schema } = note;
    makeFolder(folder);
    if (realpathSync(folder) === realpathSync(task.folder))
      throw new Refusal(`${task.name} is already in ${folder}. Export to another folder.`);
    const [copy, path] = [join(folder, `${task.name}.txt`), join(folder, `${task.name}.ann`)];
    // Brat reads only UTF-8, whatever the note was in.
    const bytes = Buffer.from(text);
    if (existsSync(copy) && !bytes.equals(readBytes(copy, LIMITS.xmlBytes)))
      throw new Refusal('The export has another text of that name, which was left alone.', {
        file: copy,
        advice: 'Export to another folder.',
      });

    this.configuration.addSchema(schema);
    const suggested = new Set(note.suggested.keys());
    const { content, leftOut } = writeBrat({ ...note, suggested }, text, schema, this.configuration);
    const warnings = [...note.warnings, ...keepIfMore(path, content)];
    if (leftOut > 0) warnings.push(`Left out ${plural(leftOut, 'annotation')} with no words, or with an end missing.`);
    const access = accessForCopy(task.notePath, folder);
    markAsExport(folder);
    this.written.push(copy, path);
    saveFiles([...(existsSync(copy) ? [] : [{ path: copy, content: [bytes], access }]), { path, content, access }]);
    yield { files: [path], warnings };
  }

  save(): Written {
    if (this.written.length === 0) return { files: [], warnings: [] };
    const [path, content] = [join(this.job.out, 'annotation.conf'), this.configuration.toString()];
    const warnings = keepIfMore(path, content);
    saveFiles([{ path, content }]);
    // Once for each folder, since it reads the whole of it.
    const byFolder = new Map<string, string[]>();
    for (const file of [path, ...this.written]) addTo(byFolder, dirname(file), file);
    for (const files of byFolder.values()) removeLeftovers(files);
    return { files: [path], warnings };
  }
}
