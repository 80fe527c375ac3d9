// Notes that several people have completed.
import { readFileSync } from 'node:fs';
import { parseMarkup } from '../../server/core/annotation/markup';
import { NO_DECISIONS } from '../../server/core/annotation/work';
import { sentencesOf } from '../../server/core/text/sentences';
import { formatDecisions } from '../../server/project/work/decisionsFile';
import { toRecords } from '../../server/project/work/storedWork';
import { digest } from '../../server/storage/files';
import { makeTask, put } from './files';

export const PASS = 'Temporal-Relation';
export const fileOf = (path, annotator) => `${path}.${PASS}.${annotator}.completed.xml`;
export const rewrite = (file, from, to) => put(file, readFileSync(file, 'utf8').replace(from, to));

/** `work` has each annotator's markup. */
export function annotate(folder, name, work) {
  const files = Object.entries(work).map(([annotator, markup]) => [`${PASS}.${annotator}.completed`, markup]);
  return makeTask(folder, name, files[0][1], Object.fromEntries(files));
}

/** `reviews` has for each sentence the fields of its review, or 'skipped'. */
export function decide(path, annotator, markup, reviews, more = {}) {
  const { text, annotations } = parseMarkup(markup);
  const sentences = sentencesOf(text).map(({ start, end }) => ({ start, end }));
  const decisions = {
    ...NO_DECISIONS,
    reviewed: reviews.flatMap((review, order) =>
      review === 'skipped' ? [] : [{ ...sentences[order], linkTypes: [], order, ...review }],
    ),
    skipped: sentences.filter((_, i) => reviews[i] === 'skipped'),
    ...more,
  };
  const records = toRecords({ annotations, decisions }, PASS, text);
  put(`${path}.${annotator}.decisions.jsonl`, formatDecisions({ note: digest(text), records }));
}
