// Whether annotations still lie on their words, after the note's text has changed.
import { parseEntityKey } from '../../core/annotation/annotations';
import { cutsWord } from '../../core/annotation/checks';
import { Refusal } from '../../core/base/refusal';
import { recordsOf, type DecisionsFile } from '../../project/work/decisionsFile';
import { wordsDigest } from '../../project/work/storedWork';
import type { NoteTask } from '../../project/files/tasks';
import { readAnaforaFile } from '../../storage/files';
import { fitsText, formatSpan, parseSpan, type Range } from '../../core/text/span';

/**
 * Refuses if an annotated word moved or changed, in any pass. Returns the words that no digest speaks for, as in files of
 * decisions version 1: only the annotator can say whether those are still the right ones.
 */
export function wordsInDoubt(
  task: NoteTask,
  annotator: string,
  text: string,
  decisions: DecisionsFile | undefined,
): Range[] {
  const annotated = task.files
    .filter((file) => file.annotator === annotator)
    .flatMap(({ path }) => readAnaforaFile(path).annotations.entities);
  const rejected = recordsOf(decisions, 'rejectEntity').map(({ entity }) => parseEntityKey(entity));
  if ([...annotated, ...rejected].some(({ span }) => !fitsText(span, text) || cutsWord(span, text)))
    throw new Refusal('The change moved words that were annotated, so the offsets no longer fit. Restore the text.');

  const doubtful = new Map(annotated.flatMap(({ span }) => span).map((range) => [formatSpan([range]), range]));
  for (const { spans, digest } of recordsOf(decisions, 'words').filter(({ spans }) => spans !== '')) {
    if (wordsDigest(parseSpan(spans), text) !== digest)
      throw new Refusal(
        'The change replaced words that were annotated, so their labels no longer hold. Restore the text.',
      );
    for (const range of spans.split(';')) doubtful.delete(range);
  }
  return [...doubtful.values()].sort((a, b) => a.start - b.start);
}
