import { Command } from 'commander';
import { annotatorNameProblem } from '../core/anafora/names';
import { listed } from '../core/base/listed';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import type { Note } from '../project/files/note';
import { Project } from '../project/project';
import { adjudicateNote, type AdjudicationResult } from '../project/team/adjudicate';
import { remarksOn, type ListedRemark } from '../project/team/remarks';
import { standingOf } from '../project/work/standing';
import { encodingOption, print, say, sayFailure, sayPassedOver } from './options';
import { barIfSlow } from './progress';

interface Options {
  readonly annotator: string;
  readonly pass?: string;
  readonly encoding: string;
  readonly json?: boolean;
}

type Comment = Pick<ListedRemark, 'by' | 'pass' | 'text' | 'words' | 'offset' | 'key' | 'answers'>;
type Report = AdjudicationResult & { readonly comments: readonly Comment[] };

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ');
}

function lines({ note, annotators, outcome, disagreements, reason, comments }: Report): string[] {
  const who = listed(annotators);
  const headings = {
    gold: `gold is written, from ${who}.`,
    differs: `${who} have ${plural(disagreements.length, 'disagreement')}.`,
    taken: '',
    waiting: 'it waits for its annotators.',
    done: 'it has gold.',
  };
  if ((outcome === 'waiting' || outcome === 'done') && comments.length === 0 && !reason) return [];
  return [
    `${note}: ${[headings[outcome], reason].filter(Boolean).join(' ')}`,
    ...disagreements.map(({ start, words, sides }) => {
      const said = Object.entries(sides).map(([name, side]) => `${name}: ${side}`);
      return `  ${start} ${oneLine(`“${words}”: ${said.join(' | ')}`)}`;
    }),
    ...comments.flatMap(({ offset, by, words, text, answers }) => [
      `  ${offset} ${oneLine(`${by} on “${words}”: ${text}`)}`,
      ...answers.map((answer) => `    ${oneLine(`${answer.by} answers: ${answer.text}`)}`),
    ]),
  ];
}

function readyPasses(task: Note): string[] {
  const others = task.files.map(({ pass }) => pass).filter(({ name }) => name !== task.scheme.pass.name);
  return others.filter((pass) => standingOf(task, pass).stage === 'ready').map(({ name }) => name);
}

async function run(folder: string, { annotator, pass, encoding, json }: Options): Promise<void> {
  const problem = annotatorNameProblem(annotator);
  if (problem) throw new Refusal(problem);
  const project = Project.open([folder], { pass, encoding, onProgress: barIfSlow() });
  const tasks = project.notes;
  sayPassedOver(project.passedOver);
  if (tasks.length === 0) throw new Refusal(`There is no note in ${folder}.`);
  project.requirePass();

  const reports: Report[] = [];
  const adjudicate = async (task: Note): Promise<void> => {
    const comments = remarksOn(project, task).map(({ by, pass, text, words, offset, key, answers }) => ({
      by,
      pass,
      text,
      words,
      offset,
      key,
      answers,
    }));
    const report = { ...adjudicateNote(project, task, annotator), comments };
    reports.push(report);
    if (!json) for (const line of lines(report)) await print(`${line}\n`);
  };
  await project.each(tasks, adjudicate, { onFailure: sayFailure });
  if (json) await print(`${JSON.stringify({ version: 1, notes: reports }, null, 2)}\n`);
  const others = new Set(tasks.flatMap(readyPasses));
  if (others.size > 0) say(`Notes are ready in ${[...others].join(' and ')} too, which --pass chooses.`);
  const count = (outcome: AdjudicationResult['outcome']): number =>
    reports.filter((each) => each.outcome === outcome).length;
  const late = reports.filter(({ outcome, uncompared }) => outcome === 'done' && uncompared.length > 0).length;
  if (late > 0)
    say(
      `The gold of ${plural(late, 'note')} lacks later work. "Adjudicate" in the editor takes it in, or keeps the gold.`,
    );
  say(
    `${tasks[0].scheme.pass.name}: ${count('gold')} made gold, ${count('differs')} to adjudicate in the editor, ` +
      `${count('taken')} being adjudicated, ${count('waiting')} waiting for annotators, ${count('done')} gold before.`,
  );
}

export const adjudicateCommand: Command = new Command('adjudicate')
  .description('For each note that its annotators completed, write gold if they agree, or list what they differ on.')
  .argument('<folder>', 'a folder of Anafora tasks')
  .requiredOption('--annotator <name>', "the adjudicator's name")
  .option('--pass <name>', "which pass, as file names spell it (default: the project's last with links)")
  .addOption(encodingOption())
  .option('--json', 'print the outcome of every note as JSON')
  .action(run);
