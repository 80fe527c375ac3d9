import { Command } from 'commander';
import { NO_ANNOTATIONS } from '../core/annotation/annotations';
import { misalignment } from '../core/annotation/checks';
import { messageOf } from '../core/base/errors';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import {
  MEASURES,
  scoreBySentence,
  scoreMergedLinks,
  scoreNotes,
  SENTENCE_MEASURES,
  type NotePair,
  type Score,
} from '../core/scoring/scoring';
import { sentencesOf } from '../core/text/sentences';
import type { Range } from '../core/text/span';
import { groupByReason, passOver } from '../project/files/passedOver';
import { hasNote, refuseSameNames, type NoteTask, type Task, type TaskFile } from '../project/files/tasks';
import { fileFor, rivalsOf } from '../project/files/whichFile';
import { Project } from '../project/project';
import { readAnaforaFile } from '../storage/files';
import { evaluateTimelines } from './evaluateTimelines';
import { encodingOption, say, sayPassedOver, wipeBar } from './options';
import { withBar } from './progress';
import { scoreTable } from './scoreTable';

function annotatedTasks(project: Project): Task[] {
  const [folder] = project.paths;
  const tasks = project.tasks.filter(({ files }) => files.length > 0);
  const bare = project.tasks.filter(({ files }) => files.length === 0);
  sayPassedOver([...project.otherFiles, ...passOver(bare, `${folder} has no Temporal annotations of that.`)]);
  if (tasks.length === 0) throw new Refusal(`${folder} has no Temporal annotation files.`);
  refuseSameNames(tasks);
  return tasks;
}

type Scored = NotePair & { readonly withText?: NoteTask };

/** All the notes or none, since scores of some would pass for scores of all. */
function withSentences(notes: readonly Scored[], project: Project): (NotePair & { sentences: Range[] })[] {
  if (!notes.some(({ withText }) => withText)) return [];
  const split: (NotePair & { sentences: Range[] })[] = [];
  for (const note of notes) {
    try {
      if (!note.withText) throw new Refusal('Its text is in neither folder.');
      const { text } = project.text(note.withText);
      const problem = misalignment(note.reference, text);
      if (problem) throw new Refusal(problem);
      split.push({ ...note, sentences: sentencesOf(text) });
    } catch (error) {
      say(`CONTAINS is not split by sentence, because of ${note.name}. ${messageOf(error)}`);
      return [];
    }
  }
  return split;
}

function run(options: {
  reference: string;
  predicted: string;
  encoding: string;
  json?: boolean;
  merged?: boolean;
}): void {
  if ([options.reference, options.predicted].some((path) => /\.(csv|tsv|json)$/i.test(path)))
    return void process.stdout.write(evaluateTimelines(options.reference, options.predicted, Boolean(options.json)));
  const project = Project.open([options.reference], options);
  const references = annotatedTasks(project);
  const predictions = new Map(annotatedTasks(Project.open([options.predicted])).map((task) => [task.name, task]));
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

  sayPassedOver(references.flatMap((task) => rivalsOf(task, { for: 'reference' })));
  const notes = references.map(
    withBar((task): Scored => {
      const { name } = task;
      const reference = fileFor(task, { for: 'reference' }) as TaskFile;
      const other = predictions.get(name);
      const predicted = other && fileFor(other, { for: 'prediction', reference });
      return {
        name,
        withText: [task, other ?? task].find(hasNote),
        reference: readAnaforaFile(reference.path).annotations,
        predicted: predicted ? readAnaforaFile(predicted.path).annotations : NO_ANNOTATIONS,
      };
    }),
  );
  wipeBar();
  const print = <Name extends string>(scores: Record<Name, Score>, titles: Record<Name, string>): void =>
    void process.stdout.write(options.json ? `${JSON.stringify(scores, null, 2)}\n` : scoreTable(scores, titles));
  if (options.merged)
    return print(
      { merged: scoreMergedLinks(notes, false), mergedDirected: scoreMergedLinks(notes, true) },
      { merged: 'Event-event, Before and Overlap', mergedDirected: 'The same, Overlap with its direction' },
    );
  const split = withSentences(notes, project);
  if (split.length === 0) return print(scoreNotes(notes), MEASURES);
  print({ ...scoreNotes(notes), ...scoreBySentence(split) }, { ...MEASURES, ...SENTENCE_MEASURES });
}

export const evaluateCommand: Command = new Command('evaluate')
  .description(
    "Score annotations against a reference, as Clinical TempEval's scorer does, or one timeline against another, as ChemoTimelines' does.",
  )
  .requiredOption('--reference <path>', 'Anafora tasks with the right answers, or a timeline as CSV or JSON')
  .requiredOption('--predicted <path>', 'Anafora tasks of the same names, or another timeline')
  .option('--merged', 'score event-event links in two merged classes instead, as GraphTREx does')
  .addOption(encodingOption())
  .option('--json', 'print the counts and scores as JSON')
  .action(run);
