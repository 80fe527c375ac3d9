import { Command } from 'commander';
import { loaderFaults } from '../core/anafora/loaderFaults';
import type { AnaforaDocument } from '../core/anafora/read';
import type { Problem } from '../core/annotation/checks';
import { isAdjudication } from '../core/annotation/scheme';
import { describeUndrawn } from '../core/annotation/undrawn';
import { messageOf } from '../core/base/errors';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import { formatSpan } from '../core/text/span';
import type { ProjectTask } from '../project/files/note';
import { decisionsPath, hasNote, type Task, type TaskFile } from '../project/files/tasks';
import { Project } from '../project/project';
import { problemsInFile, TEXT_CHANGED } from '../project/work/annotated';
import { isOfText, readDecisions } from '../project/work/decisionsFile';
import { isKnownText } from '../project/work/knownText';
import { workOf } from '../project/work/storedWork';
import { readAnaforaFile } from '../storage/files';
import { encodingOption, print, say, sayPassedOver } from './options';
import { withBar } from './progress';

interface Finding extends Pick<Problem, 'severity' | 'message'> {
  readonly file: string;
  readonly code: string;
  readonly ids: readonly string[];
  readonly spans: readonly string[];
}

function finding(file: string, severity: Finding['severity'], code: string, message: string): Finding {
  return { file, severity, code, message, ids: [], spans: [] };
}

/** A file of another schema is only ever here because it was asked for by name. */
function checkFile(
  task: Task,
  file: TaskFile,
  document: AnaforaDocument,
  found: readonly Problem[],
  text?: string,
): Finding[] {
  const { path, pass } = file;
  const isForeign = !task.scheme.passNamed(file.schema);
  const { links } = document.annotations;
  const foreign = `It is in the schema ${file.schema}, not in ${pass.name}`;
  if (isForeign && links.length > 0 && links.every(({ source, target }) => !source && !target))
    return [finding(path, 'error', 'other-schema', `${foreign}, and was not checked.`)];
  // An adjudication in progress holds both annotators' items, which Anafora loads apart.
  const hasTwoSides = isAdjudication(file.schema) && file.progress === 'inprogress';
  const own = hasTwoSides ? found.filter(({ severity, code }) => severity === 'error' && code !== 'cycle') : found;
  const problems: Finding[] = own.map(({ severity, code, message, entities, links, spans }) => ({
    ...finding(path, severity, code, message),
    ids: [...entities, ...links].map(({ id }) => id),
    spans: spans.map(formatSpan),
  }));
  const undrawn = describeUndrawn(document.otherRelations, document.annotations, text);
  if (undrawn) problems.push(finding(path, 'info', 'not-drawn', undrawn));
  if (isForeign)
    return [
      ...problems,
      finding(path, 'info', 'other-schema', `${foreign}, so only its entities and links were checked.`),
    ];
  const faults = pass.problem ? [] : loaderFaults(document, task.name, pass.schema);
  return [...faults.map((message) => finding(path, 'warning', 'anafora-refuses', message)), ...problems];
}

function checkTask(project: Project, task: ProjectTask): Finding[] {
  let findings: Finding[] = [];
  const read = <T>(file: string, reader: (path: string) => T): T | undefined => {
    try {
      return reader(file);
    } catch (error) {
      findings.push(finding(file, 'error', 'unreadable', messageOf(error)));
      return undefined;
    }
  };
  const text = hasNote(task) ? read(task.notePath, () => project.text(task).text) : undefined;
  const paths = new Set(task.files.map(({ annotator }) => decisionsPath(task, annotator)));
  const recorded = new Map([...paths].map((path) => [path, read(path, readDecisions)]));
  for (const file of task.files) {
    const document = read(file.path, (path) => readAnaforaFile(path, file.pass.schema));
    if (!document) continue;
    const { decisions } = workOf(document, recorded.get(decisionsPath(task, file.annotator)), file);
    const found = problemsInFile(task, { annotations: document.annotations, decisions }, text).filter(
      ({ code }) => code !== 'misaligned' || !isKnownText(task, file.annotator, text ?? ''),
    );
    findings = findings.concat(checkFile(task, file, document, found, text));
  }
  for (const [file, decisions] of recorded) {
    if (decisions && text !== undefined && !isOfText(decisions, text))
      findings.push(finding(file, 'warning', 'changed', TEXT_CHANGED));
  }
  return findings;
}

/** Of the passes that are in use, each problem once. */
function schemaFindings(tasks: readonly Task[]): Finding[] {
  const findings = new Map<string, Finding>();
  for (const { folder, scheme, files } of tasks) {
    for (const { problem } of [scheme.pass, ...files.map(({ pass }) => pass)]) {
      if (problem && !findings.has(problem)) findings.set(problem, finding(folder, 'error', 'unreadable', problem));
    }
  }
  return [...findings.values()];
}

async function run(path: string, { json, encoding }: { json?: boolean; encoding: string }): Promise<void> {
  const project = Project.open([path], { encoding });
  const { tasks, otherFiles: passedOver } = project;
  sayPassedOver(passedOver);
  if (tasks.length === 0) throw new Refusal(`${path} has no notes or annotation files that can be checked.`);
  const findings = [...schemaFindings(tasks), ...tasks.flatMap(withBar((task) => checkTask(project, task)))];
  const line = ({ file, severity, code, message }: Finding): string =>
    `${code === 'unreadable' ? '' : `${file}: `}${severity}: ${message} [${code}]\n`;
  const unread = passedOver.map(({ name, reason }) => finding(name, 'info', 'not-checked', reason));
  await print(json ? `${JSON.stringify([...findings, ...unread], null, 2)}\n` : findings.map(line).join(''));
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const found = `${plural(errors, 'error')} and ${plural(findings.length - errors, 'other problem')}`;
  const rest =
    unread.length > 0 ? ` ${plural(unread.length, 'file or folder was', 'files or folders were')} not checked.` : '';
  say(`Checked ${plural(tasks.length, 'task')}: ${found}.${rest}`);
  if (errors > 0) process.exitCode = 1;
}

export const checkCommand: Command = new Command('check')
  .description('List the problems in Anafora files. Exits 1 on errors. Works without the text.')
  .argument('<note|folder>', 'a note, an Anafora file, or a folder')
  .option('--json', 'print the problems as JSON')
  .addOption(encodingOption())
  .action(run);
