// What is in focus, what has just happened, and the keys that matter now.
import type { JSX } from 'preact';
import { CURES, type Complaint, type Drawing, type DrawnItem } from '../../../server/protocol';
import type { Input } from '../controller';
import { isLink, isPending, itemOf, wordsOfEnds, wordsOfEntity } from '../items';
import { keysThatMatter, type Hint } from '../keymap';
import { keyLabel } from '../keys';
import { request } from './extension';
import type { Props } from './page';
import { sidesIn } from './tools';

interface NoticeProps extends Pick<Props, 'push'> {
  readonly complaint: Complaint;
  readonly kind: 'lock' | 'refusal' | 'news';
}

export function Notice({ complaint, kind, push }: NoticeProps): JSX.Element {
  const cure = complaint.cure && CURES[complaint.cure];
  const heal = (): void =>
    cure && 'action' in cure ? push({ action: { name: cure.action } }) : void request('cure', complaint);
  return (
    <div class={`notice ${kind}`} role="alert">
      <span>{complaint.message}</span>
      {cure && (
        <button class="primary" onClick={heal}>
          {cure.title}
        </button>
      )}
    </div>
  );
}

const SOURCES: Partial<Record<string, string>> = { terms: ' by the terms', 'earlier note': ' as in an earlier note' };

function Described({ drawing, item }: { drawing: Drawing; item: DrawnItem }): JSX.Element {
  const words = (text: string): JSX.Element => (
    <b>
      <bdi>{text}</bdi>
    </b>
  );
  const score = item.score === undefined ? '' : `, ${Math.round(100 * item.score)}%`;
  const state = item.confirmed
    ? isPending(item)
      ? 'values to confirm'
      : 'confirmed'
    : `suggested${score}${SOURCES[item.by ?? 'model'] ?? ''}`;
  if (isLink(item)) {
    const [source, target] = wordsOfEnds(drawing, item).map(words);
    if (item.roles)
      return (
        <>
          {item.words}: {item.roles[0]} {source}, {item.roles[1]} {target} · {state}
        </>
      );
    return (
      <>
        {source} {item.words} {target} · {state}
      </>
    );
  }
  const kind = item.type === 'TIMEX3' ? 'time' : item.type.toLowerCase();
  return (
    <>
      {words(wordsOfEntity(drawing, item.key))} ·{' '}
      {[...new Set([kind, ...item.values.map((value) => value.words), item.anchor?.words, state])]
        .filter(Boolean)
        .join(' · ')}
    </>
  );
}

function Remark({ state: { drawing }, push, remark }: Props & { remark: Drawing['remarks'][number] }): JSX.Element {
  const { by, id, answers, mayAnswer } = remark;
  const item = itemOf(drawing, remark.key);
  const ends = item && isLink(item) ? [item.source, item.target] : item && [item.key];
  return (
    <div class="notice remark">
      <span>
        <b>{by}</b>
        {ends && <bdi> on “{ends.map((key) => wordsOfEntity(drawing, key)).join(' → ')}”</bdi>}:{' '}
        <bdi>{remark.text}</bdi>
        {answers.map((answer) => (
          <div key={answer.by} class="answer">
            <b>{answer.by}</b> answers{answer.isOutdated && ' an earlier wording'}: <bdi>{answer.text}</bdi>
          </div>
        ))}
      </span>
      {mayAnswer && <button onClick={() => push({ action: { name: 'answerTo', by, id } })}>Answer…</button>}
    </div>
  );
}

function Sides({ state: { drawing }, push, sides }: Props & { sides: readonly string[] }): JSX.Element {
  return (
    <span class="sides">
      {sidesIn(drawing).map(({ key, name }, i) => (
        <button key={key} class="side" title={`Take ${name}'s side`} onClick={() => push({ key })}>
          <kbd>{keyLabel(key)}</kbd> <b>{name}:</b> <bdi>{sides[i]}</bdi>
        </button>
      ))}
    </span>
  );
}

export function KeyHints({ keys, push }: Pick<Props, 'push'> & { keys: readonly Hint[] }): JSX.Element {
  return (
    <>
      {keys.map(([key, words]) => (
        <button key={key} class="key" onClick={() => push({ key })}>
          <kbd>{keyLabel(key)}</kbd> {words}
        </button>
      ))}
    </>
  );
}

export function Footer({ state, push, keys }: Props & { keys?: readonly Hint[] }): JSX.Element {
  const { drawing, place, message, complaint, unsaved } = state;
  const item = itemOf(drawing, place.key);
  const problem = drawing.problems.find(({ keys, severity }) => item && severity !== 'info' && keys.includes(item.key));
  const press = (input: Input) => (): void => push(input);
  return (
    <footer>
      <div class="remarks">
        {complaint && complaint.message !== drawing.lock?.message && (
          <Notice complaint={complaint} push={push} kind="refusal" />
        )}
        {problem && (
          <div class="notice refusal">
            <span>⚠ {problem.message}</span>
            {!drawing.lock && <button onClick={press({ action: { name: 'fixProblem' } })}>Fix…</button>}
          </div>
        )}
        {drawing.remarks
          .filter(({ sentence }) => sentence === place.sentence)
          .map((remark, i) => (
            <Remark key={i} state={state} push={push} remark={remark} />
          ))}
        {message && message !== problem?.message && (
          <div class="notice" role="status">
            {message}
          </div>
        )}
      </div>
      {item?.dispute && !drawing.lock ? (
        <Sides state={state} push={push} sides={item.dispute.sides} />
      ) : (
        <span class="status" role="status">
          {item && <Described drawing={drawing} item={item} />}
        </span>
      )}
      {unsaved && <span class="saving">{drawing.waiting ? 'Waiting for suggestions…' : 'Saving…'}</span>}
      <span class="spring" />
      <KeyHints keys={keys ?? keysThatMatter(drawing, place)} push={push} />
    </footer>
  );
}
