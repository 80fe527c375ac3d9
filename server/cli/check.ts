import { Command } from 'commander';
import { loaderFaults } from '../anafora/loaderFaults';
import { findProblems, type Problem } from '../annotation/checks';
import { messageOf } from '../messages/errors';
import { plural } from '../messages/plural';
import { decisionsPath, readDecisions } from '../project/decisionsFile';
import { schemaFor } from '../project/projectSchema';
import { findTasks, type Task } from '../project/tasks';
import { digest, readAnaforaFile, readNote } from '../storage/files';
import { formatSpan } from '../text/span';
import { encodingOption, say } from './options';

interface Finding extends Pick<Problem, 'severity' | 'message'> {
  readonly file: string;
  readonly code: string;
  readonly ids: readonly string[];
  readonly spans: readonly string[];
}

function checkTask(task: Task, encoding: string): Finding[] {
  const findings: Finding[] = [];
  const read = <T>(file: string, reader: (path: string) => T): T | undefined => {
    try {
      return reader(file);
    } catch (error) {
      findings.push({ file, severity: 'error', code: 'unreadable', message: messageOf(error), ids: [], spans: [] });
      return undefined;
    }
  };
  const schema = read(task.folder, schemaFor);
  const text = task.notePath && read(task.notePath, (path) => readNote(path, encoding));
  for (const { path: file } of task.files) {
    const document = read(file, readAnaforaFile);
    for (const message of document && schema ? loaderFaults(document, task.name, schema) : []) {
      findings.push({ file, severity: 'warning', code: 'anafora-refuses', message, ids: [], spans: [] });
    }
    for (const { severity, code, message, entities, links, spans } of document
      ? findProblems(document.annotations, text)
      : []) {
      findings.push({
        file,
        severity,
        code,
        message,
        ids: [...entities, ...links].map(({ id }) => id),
        spans: spans.map(formatSpan),
      });
    }
  }
  for (const file of new Set(task.files.map(({ annotator }) => decisionsPath(task, annotator)))) {
    const decisions = read(file, readDecisions);
    if (decisions && text !== undefined && decisions.note !== digest(text)) {
      findings.push({
        file,
        severity: 'warning',
        code: 'changed',
        message: 'The note has changed since it was annotated.',
        ids: [],
        spans: [],
      });
    }
  }
  return findings;
}

function run(path: string, { json, encoding }: { json?: boolean; encoding: string }): void {
  const tasks = findTasks(path);
  if (tasks.length === 0) throw new Error(`${path} has no notes or Anafora files.`);
  const findings = tasks.flatMap((task) => checkTask(task, encoding));
  const line = ({ file, severity, code, message }: Finding): string =>
    `${code === 'unreadable' ? '' : `${file}: `}${severity}: ${message} [${code}]\n`;
  process.stdout.write(json ? `${JSON.stringify(findings, null, 2)}\n` : findings.map(line).join(''));
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  say(
    `Checked ${plural(tasks.length, 'task')}: ${plural(errors, 'error')} and ${plural(findings.length - errors, 'other problem')}.`,
  );
  if (errors > 0) process.exitCode = 1;
}

export const checkCommand: Command = new Command('check')
  .description('List the problems in Temporal annotation files. Exits 1 on errors. Works without the text.')
  .argument('<note|folder>', 'a note, an Anafora file, or a folder')
  .option('--json', 'print the problems as JSON')
  .addOption(encodingOption())
  .action(run);
