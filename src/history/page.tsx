// The patient's page: the chart, the evidence of the row in focus, the sentences that are left, and the next patient.
import type { JSX } from 'preact';
import { plural } from '../../server/core/base/plural';
import type { HistoryPage, HistoryRow } from '../../server/protocol';
import type { Input } from '../arcs/controller';
import { keysThatMatter } from '../arcs/keymap';
import { Chooser } from '../arcs/view/chooser';
import { classes } from '../arcs/view/classes';
import { request } from '../arcs/view/extension';
import { Footer, KeyHints, Notice } from '../arcs/view/footer';
import { Sheet } from '../arcs/view/sheet';
import { Ends, RowLine, scaleFor } from './chart';
import type { OpenExcerpt } from './openExcerpt';
import { NEXT_PATIENT, REJECT_DATE, type PatientReview } from './review';

interface Props {
  readonly review: PatientReview;
}

/** The arc view's hints that are about the whole note. */
const OF_THE_NOTE = ['shift+c', 'shift+n', 'w', 'q', 'n', '?'];

function Header({ review, page }: Props & { page: HistoryPage }): JSX.Element {
  const { patient, notes, read, hasTerms, rows } = page;
  const courses = rows.filter(({ kind }) => kind === 'course');
  const confirmed = `${courses.filter(({ isConfirmed }) => isConfirmed).length} of ${plural(courses.length, 'course')} confirmed`;
  return (
    <header>
      <h1>
        Patient <bdi>{patient}</bdi>
      </h1>
      <span class="progress">
        {read < notes && <progress max={notes} value={read} />}
        {read < notes
          ? `Reading note ${read + 1} of ${notes}`
          : `${hasTerms ? confirmed : 'What is confirmed'} in ${plural(notes, 'note')}`}
      </span>
      <span class="spring" />
      {!hasTerms && !page.problem && (
        <button title="With terms, this page shows courses" onClick={() => void request('setUpTerms', {})}>
          Choose terms…
        </button>
      )}
      <button title="Save these rows as a table" onClick={() => void request('exportHistory', {})}>
        Export…
      </button>
      <button title="Shift+N" onClick={() => (review.enter(undefined), review.press({ key: 'shift+n' }))}>
        Next patient
      </button>
    </header>
  );
}

function ExcerptView({ review, open, number }: Props & { open: OpenExcerpt; number: number }): JSX.Element {
  const { excerpt, controller, failure, scroller } = open;
  const { uri, note, caption, keys, dateLinks } = excerpt;
  const push = (input: Input): void => {
    review.enter(open);
    controller?.push(input);
  };
  const { lock, failure: modelFailure } = controller?.state.drawing ?? {};
  return (
    <figure class={classes({ inside: review.inside === open })}>
      <figcaption>
        {number <= 9 && <kbd>{number}</kbd>}
        <span>{caption}</span>
        <button
          class="key"
          title="Open the whole note"
          onClick={() => void request('showNote', { uri, key: keys.at(0) })}
        >
          <bdi>{note}</bdi>
        </button>
        <span class="spring" />
        {dateLinks.length > 0 && !lock && <button onClick={() => review.rejectDate(excerpt)}>✗ Not this date</button>}
      </figcaption>
      {controller && <Sheet state={controller.state} push={push} scroller={scroller} isExcerpt />}
      {!open.isDrawn && <p class="arriving">{failure ?? modelFailure ?? 'Reading…'}</p>}
    </figure>
  );
}

function hintsFor({ row, showsMore }: PatientReview): [string, string][] {
  if (!row)
    return [
      ['enter', 'next patient'],
      ['up', 'back'],
    ];
  const deciding: [string, string][] = [
    ['enter', row.isConfirmed ? 'next' : 'accept'],
    ['x', 'reject'],
    ['u', 'undo'],
  ];
  const more: [string, string] = ['m', showsMore ? 'fewer' : plural(row.more.length, 'more mention')];
  return [
    ...(row.kind === 'event' ? [] : deciding),
    ['right', 'correct'],
    ...(row.more.length > 0 ? [more] : []),
    ['down', 'next row'],
  ];
}

function Bottom({ review }: Props): JSX.Element {
  const { inside, notice } = review;
  const controller = inside?.controller;
  if (inside && controller) {
    const { state } = controller;
    const push = (input: Input): void => ('key' in input ? review.press(input) : controller.push(input));
    if (state.choosing) return <Chooser choosing={state.choosing} push={push} />;
    const own = keysThatMatter(state.drawing, state.place)
      .filter(([key]) => !OF_THE_NOTE.includes(key))
      .slice(0, 3);
    const date = inside.excerpt.dateLinks.length > 0 ? [[REJECT_DATE, 'not this date'] as const] : [];
    return (
      <Footer
        state={{ ...state, complaint: state.complaint ?? state.drawing.lock }}
        push={push}
        keys={[...own, ...date, ['escape', 'back'], ['?', 'all keys']]}
      />
    );
  }
  return (
    <footer>
      <span class={classes({ status: true, conflict: notice?.isRefusal })} role="status">
        {notice?.message}
      </span>
      <span class="spring" />
      <KeyHints keys={hintsFor(review)} push={(input) => 'key' in input && review.press(input)} />
    </footer>
  );
}

export function Page({ review, page }: Props & { page: HistoryPage }): JSX.Element {
  const { rows, notices, problem, hasTerms, read, notes } = page;
  const at = scaleFor(rows);
  const item = (row: HistoryRow): JSX.Element => (
    <li key={row.id} class={classes({ focus: row.id === review.focus })}>
      <RowLine row={row} at={at} onClick={() => review.moveTo(row.id)} />
      {row.id === review.focus &&
        review.excerpts.map((open, i) => <ExcerptView key={open} review={review} open={open} number={i + 1} />)}
    </li>
  );
  const [charted, sentences] = [false, true].map((isSentence) =>
    rows.filter(({ kind }) => (kind === 'sentence') === isSentence),
  );
  const none = hasTerms ? 'No course was found.' : 'No dated event is confirmed yet.';
  return (
    <>
      <Header review={review} page={page} />
      {problem && <Notice complaint={problem} kind="refusal" push={() => undefined} />}
      {notices.map((message) => (
        <Notice key={message} complaint={{ message }} kind="news" push={() => undefined} />
      ))}
      <div class="history">
        <Ends rows={rows} />
        <ol>{charted.map(item)}</ol>
        {charted.length === 0 && read === notes && !problem && <p>{none}</p>}
        {sentences.length > 0 && <h2>Other sentences that name a term</h2>}
        <ol>{sentences.map(item)}</ol>
        <p class={classes({ last: true, focus: review.focus === NEXT_PATIENT })}>
          {review.focus === NEXT_PATIENT ? 'Enter goes to the next patient. ' : ''}A faint bar is where it may have run.
          Long gaps are shortened.
        </p>
      </div>
      <Bottom review={review} />
    </>
  );
}
