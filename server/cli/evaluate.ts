import { Command } from 'commander';
import { NO_ANNOTATIONS } from '../annotation/annotations';
import { plural } from '../base/plural';
import { Refusal } from '../base/refusal';
import { listTasks } from '../project/listing';
import { groupByReason, passOver } from '../project/passedOver';
import { refuseSameNames, type Task, type TaskFile } from '../project/tasks';
import { fileFor } from '../project/whichFile';
import { MEASURES, scoreMergedLinks, scoreNotes, type Score } from '../scoring/scoring';
import { readAnaforaFile } from '../storage/files';
import { say, sayPassedOver } from './options';
import { scoreTable } from './scoreTable';

function annotatedTasks(folder: string): Task[] {
  const listing = listTasks([folder]);
  const tasks = listing.tasks.filter(({ files }) => files.length > 0);
  const bare = listing.tasks.filter(({ files }) => files.length === 0);
  sayPassedOver([...listing.passedOver, ...passOver(bare, `${folder} has no Temporal annotations of that.`)]);
  if (tasks.length === 0) throw new Refusal(`${folder} has no Temporal annotation files.`);
  refuseSameNames(tasks);
  return tasks;
}

function run(options: { reference: string; predicted: string; json?: boolean; merged?: boolean }): void {
  const references = annotatedTasks(options.reference);
  const predictions = new Map(annotatedTasks(options.predicted).map((task) => [task.name, task]));
  const missing = references.filter(({ name }) => !predictions.has(name));
  if (missing.length === references.length)
    throw new Refusal(`No task in ${options.predicted} has the name of one in ${options.reference}.`);
  for (const { names, count } of groupByReason(passOver(missing, '')))
    say(
      `${plural(count, 'task')} with no prediction count as all missed: ${names.join(', ')}${count > names.length ? ', …' : '.'}`,
    );
  const referenced = new Set(references.map(({ name }) => name));
  const extra = [...predictions.values()].filter(({ name }) => !referenced.has(name));
  sayPassedOver(passOver(extra, `${options.reference} has no task of that name.`));

  const notes = references.map((task) => {
    const { name } = task;
    const reference = fileFor(task, { for: 'reference' }) as TaskFile;
    const other = predictions.get(name);
    const predicted = other && fileFor(other, { for: 'prediction', reference });
    return {
      name,
      reference: readAnaforaFile(reference.path).annotations,
      predicted: predicted ? readAnaforaFile(predicted.path).annotations : NO_ANNOTATIONS,
    };
  });
  const print = <Name extends string>(scores: Record<Name, Score>, titles: Record<Name, string>): void =>
    void process.stdout.write(options.json ? `${JSON.stringify(scores, null, 2)}\n` : scoreTable(scores, titles));
  if (!options.merged) return print(scoreNotes(notes), MEASURES);
  print(
    { merged: scoreMergedLinks(notes, false), mergedDirected: scoreMergedLinks(notes, true) },
    { merged: 'Event-event, Before and Overlap', mergedDirected: 'The same, Overlap with its direction' },
  );
}

export const evaluateCommand: Command = new Command('evaluate')
  .description("Score annotations against a reference, as Clinical TempEval's scorer does. Needs no text.")
  .requiredOption('--reference <dir>', 'Anafora tasks with the right answers')
  .requiredOption('--predicted <dir>', 'Anafora tasks of the same names')
  .option('--merged', 'score event-event links in two merged classes instead, as GraphTREx does')
  .option('--json', 'print the counts and scores as JSON')
  .action(run);
