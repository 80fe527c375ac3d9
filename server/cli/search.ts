import { Command } from 'commander';
import { resolve } from 'node:path';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import { Project } from '../project/project';
import { search, type Found } from '../project/search/search';
import { SearchCache } from '../project/search/searchCache';
import type { FileUses } from '../project/search/searchNote';
import { detailsOf, inContext, type Use } from '../project/search/uses';
import { columns, printable } from './columns';
import { encodingOption, print, say, sayFailure, sayPassedOver } from './options';
import { barIfSlow } from './progress';

/** The JSON is written a file at a time, and the rest of the object after them. */
const OPENING = '{"files":[';

interface Options {
  annotator?: string;
  json?: boolean;
  encoding: string;
}

function linesOf({ note, annotator, uses }: FileUses): string {
  const lineOf = (use: Use): string =>
    `${note}:${use.start}  ${annotator}  ${inContext(use)}  ${use.label}  ${detailsOf(use)}`;
  return uses.map((use) => `${printable(lineOf(use).trimEnd())}\n`).join('');
}

/** The counts come last, so that they stay on the screen. */
function countsOf({ labels }: Found): string {
  return labels.length === 0
    ? ''
    : `\n${columns(
        ['uses', 'label'],
        labels.map(({ label, count }) => [count, label]),
      )}`;
}

async function run(folder: string, parts: string[], { annotator, json, encoding }: Options): Promise<void> {
  let files = 0;
  const asJson = (file: FileUses): string => `${files++ === 0 ? OPENING : ','}${JSON.stringify(file)}`;
  const query = { words: parts.join(' '), viewer: annotator ? { name: annotator, isBlind: false } : undefined };
  const found = await search(Project.open([resolve(folder)], { encoding }), [new SearchCache(resolve(folder))], query, {
    take: (file) => print(json ? asJson(file) : linesOf(file)),
    onProgress: barIfSlow(),
  });
  sayPassedOver([...found.passedOver, ...found.unread]);
  for (const reason of found.problems) sayFailure({ reason });
  if (found.searched + found.goldWithheld === 0)
    throw new Refusal(`${folder} has no note with gold or with ${annotator ?? 'anyone'}'s annotations.`);
  await print(json ? `${files === 0 ? OPENING : ''}],${JSON.stringify(found).slice(1)}\n` : countsOf(found));
  if (found.goldWithheld > 0)
    say(`Left out the gold of ${plural(found.goldWithheld, 'blind note')} whose answers are hidden from ${annotator}.`);
  if (found.labels.length === 0) say(`No use was found in ${plural(found.searched, 'annotated note')}.`);
  if (found.unread.length > 0) process.exitCode = 1;
}

export const searchCommand: Command = new Command('search')
  .description('List every use of some words in annotated notes, with how it was labelled.')
  .argument('<folder>', 'a folder of notes')
  .argument('<words...>', 'whole words, in any case')
  .option('--annotator <name>', "look in this person's work and in gold (default: gold, else everyone's work)")
  .option('--json', 'print the uses and their counts as JSON')
  .addOption(encodingOption())
  .action(run);
