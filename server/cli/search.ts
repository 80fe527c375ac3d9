import { Command } from 'commander';
import { resolve } from 'node:path';
import { plural } from '../base/plural';
import { Refusal } from '../base/refusal';
import { search, type FileUses, type Found } from '../corpus/search';
import { SearchCache } from '../corpus/searchCache';
import { detailsOf, inContext } from '../corpus/uses';
import { columns, printable } from './columns';
import { encodingOption, print, say, sayPassedOver } from './options';

interface Options {
  annotator?: string;
  json?: boolean;
  encoding: string;
}

function linesOf({ note, annotator, uses }: FileUses): string {
  const lines = uses.map((use) =>
    [`${note}:${use.start}`, annotator, inContext(use), use.label, detailsOf(use)].filter(Boolean).join('  '),
  );
  return lines.map((line) => `${printable(line)}\n`).join('');
}

/** The counts come last, so that they stay on the screen. */
export function searchReport({ files, labels }: Found): string {
  const counts = labels.map(({ label, count }) => [count, label]);
  return files.length === 0 ? '' : `${files.map(linesOf).join('')}\n${columns(['uses', 'label'], counts)}`;
}

async function run(folder: string, parts: string[], { annotator, json, encoding }: Options): Promise<void> {
  const found = await search([new SearchCache(resolve(folder))], { words: parts.join(' '), annotator, encoding });
  sayPassedOver([...found.passedOver, ...found.unread]);
  for (const problem of found.problems) say(`chronolens: ${problem}`);
  if (found.searched + found.goldWithheld === 0)
    throw new Refusal(`${folder} has no note with gold or with ${annotator ?? 'anyone'}'s annotations.`);
  await print(json ? `${JSON.stringify(found)}\n` : searchReport(found));
  if (found.goldWithheld > 0)
    say(`Left out the gold of ${plural(found.goldWithheld, 'blind note')} that ${annotator} has not completed.`);
  if (found.files.length === 0) say(`No use was found in ${plural(found.searched, 'annotated note')}.`);
  if (found.unread.length + found.problems.length > 0) process.exitCode = 1;
}

export const searchCommand: Command = new Command('search')
  .description('List every use of some words in annotated notes, with how it was labelled.')
  .argument('<folder>', 'a folder of notes')
  .argument('<words...>', 'whole words, in any case')
  .option('--annotator <name>', "look in this person's work and in gold (default: gold, else everyone's work)")
  .option('--json', 'print the uses and their counts as JSON')
  .addOption(encodingOption())
  .action(run);
