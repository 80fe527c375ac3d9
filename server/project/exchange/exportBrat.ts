// A brat folder: each note's text and .ann file, and annotation.conf.
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { addTo } from '../../core/base/collections';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { BratConfiguration } from '../../core/brat/configuration';
import { writeBrat } from '../../core/brat/write';
import { accessForAll, accessForCopy } from '../../storage/access';
import { makeFolder, removeLeftovers, saveFiles } from '../../storage/save';
import { copyOfNote, keepIfMore, markAsExport } from './exportFiles';
import type { ExportJob, PlannedTask, Writer, Written } from './exportPlan';

export class BratFolder implements Writer {
  private readonly configuration = new BratConfiguration();
  private readonly written: string[] = [];
  private readonly originals: string[] = [];

  constructor(private readonly job: ExportJob) {}

  async *add(planned: PlannedTask): AsyncIterable<Written> {
    const [note, folder] = [await this.job.read(planned), planned.out];
    const { task, text, schema } = note;
    makeFolder(folder);
    if (realpathSync(folder) === realpathSync(task.folder))
      throw new Refusal(`${task.name} is already in ${folder}. Export to another folder.`);
    const [copy, path] = [join(folder, `${task.name}.txt`), join(folder, `${task.name}.ann`)];
    // Brat reads only UTF-8, whatever the note was in.
    const ofText = copyOfNote(task.notePath, Buffer.from(text), copy);

    this.configuration.addSchema(schema);
    const suggested = new Set(note.suggested.keys());
    const { content, leftOut, references } = writeBrat({ ...note, suggested }, text, schema, this.configuration);
    const warnings = [...note.warnings, ...keepIfMore(path, [Buffer.from(content)])];
    if (leftOut > 0) warnings.push(`Left out ${plural(leftOut, 'annotation')} with no words, or with an end missing.`);
    if (references > 0)
      warnings.push(`Left out ${plural(references, 'value that names', 'values that name')} an entity.`);
    if (content === '' && note.isFinished)
      warnings.push('It was completed with nothing marked, which brat cannot tell from a note that nobody opened.');
    const access = accessForCopy(task.notePath, folder);
    this.originals.push(task.notePath);
    markAsExport(folder);
    this.written.push(copy, path);
    saveFiles([...ofText, { path, content, access }]);
    yield { files: [path], warnings };
  }

  save(): Written {
    if (this.originals.length === 0) return { files: [], warnings: [] };
    const [path, content] = [join(this.job.out, 'annotation.conf'), [Buffer.from(this.configuration.toString())]];
    const warnings = keepIfMore(path, content);
    // It lists the dates that times have as values.
    saveFiles([{ path, content, access: accessForAll(this.originals, this.job.out) }]);
    // Once for each folder, since it reads the whole of it.
    const byFolder = new Map<string, string[]>();
    for (const file of [path, ...this.written]) addTo(byFolder, dirname(file), file);
    for (const files of byFolder.values()) removeLeftovers(files);
    return { files: [path], warnings };
  }
}
