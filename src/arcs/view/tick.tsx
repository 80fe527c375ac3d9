// What stands in the margin beside a sentence.
import type { JSX } from 'preact';
import { placeIn } from '../items';
import { WORD_HEIGHT, type Row } from '../layout/geometry';
import { classes } from './classes';
import type { Props } from './page';

const COPIES = {
  same: 'Copied from an earlier note, with your labels from there.',
  changed: 'Copied from an earlier note, but its date, plan or links may differ here.',
};

export function Tick({ row, state: { drawing, place }, push }: Props & { row: Row }): JSX.Element | null {
  const { sentence } = row;
  const { state, start, copy } = drawing.sentences[sentence];
  if (state === 'passed' || row.tokens[0].start > start + 1) return null;
  const remarks = drawing.remarks.filter((remark) => remark.sentence === sentence);
  const titles = drawing.between
    ? { reviewed: 'This sentence is settled', open: 'This sentence has a disagreement' }
    : { reviewed: 'Reviewed', open: 'Accept this sentence as it is drawn (Enter)' };
  const isDisputed = drawing.between && state === 'open';
  const top = row.textTop + WORD_HEIGHT / 2;
  return (
    <>
      <button
        class={classes({
          tick: true,
          [state]: true,
          here: sentence === place.sentence,
          disputed: isDisputed,
          changed: copy === 'changed',
        })}
        style={{ top: `${top}px` }}
        title={copy ? `${COPIES[copy]} ${titles[state]}` : titles[state]}
        data-sentence={sentence}
        tabIndex={-1}
        onClick={() =>
          push(
            drawing.between
              ? { place: placeIn(drawing, sentence) }
              : { action: { name: 'acceptSentence' }, at: { sentence } },
          )
        }
      >
        {isDisputed ? '≠' : copy ? '↻' : '✓'}
      </button>
      {remarks.length > 0 && (
        <button
          class="asked"
          style={{ top: `${top + WORD_HEIGHT / 2}px` }}
          title={remarks
            .flatMap((remark) => [remark, ...remark.answers])
            .map(({ by, text }) => `${by}: ${text}`)
            .join('\n')}
          aria-label="Questions and comments"
          onClick={() => push({ place: { sentence, key: remarks[0].key } })}
        >
          ?
        </button>
      )}
    </>
  );
}
