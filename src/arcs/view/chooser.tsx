// A question, below the note. Choices among the note's words are also labelled where they stand.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { NUMBERED_CHOICES } from '../../../server/protocol';
import { rowsOf, type Choosing } from '../choosing';
import { isComposing } from '../keys';
import { classes } from './classes';
import type { Props } from './page';

const MOST_ROWS = 200;

type ChooserProps = Pick<Props, 'push'> & { readonly choosing: Choosing };

function Typing({ choosing: { title, typed }, push }: ChooserProps): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const answer = (): void => push({ answer: field.current?.value ?? '' });
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [title]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    if (event.key === 'Enter') answer();
    if (event.key === 'Escape') push({ answer: null });
  };
  return (
    <>
      <input key={title} ref={field} type="text" aria-label={title} defaultValue={typed} onKeyDown={onKeyDown} />
      <button class="primary" onClick={answer}>
        OK
      </button>
    </>
  );
}

function Rows({ choosing, push }: ChooserProps): JSX.Element {
  const { choices = [], labels, typed, lit } = choosing;
  const litRow = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => litRow.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' }), [lit]);
  const rows = rowsOf(choosing).slice(0, Math.max(lit + 1, labels ? NUMBERED_CHOICES : MOST_ROWS));
  // Words that are labelled on the note need only their score, unless two of them read the same.
  const needsContext = (index: number): boolean =>
    !labels || rows.some((other) => other !== index && choices[other].label === choices[index].label);
  return (
    <div class={labels ? 'rows words' : 'rows'} role="listbox">
      {rows.map((index, row) => {
        const { label, description = '' } = choices[index];
        const key = labels ? labels.get(index) : typed === '' && index < NUMBERED_CHOICES && index + 1;
        return (
          <button
            key={index}
            ref={row === lit ? litRow : undefined}
            role="option"
            aria-selected={row === lit}
            title={description}
            class={classes({ lit: row === lit })}
            onClick={() => push({ answer: index })}
          >
            {key && <kbd>{key}</kbd>} <bdi>{label}</bdi>{' '}
            <small>{needsContext(index) ? description : /^[^‹·]*(?= · )/.exec(description)?.[0]}</small>
          </button>
        );
      })}
    </div>
  );
}

export function Chooser(props: ChooserProps): JSX.Element {
  const { title, choices, labels, typed } = props.choosing;
  const how = labels ? 'Press its label or click it. Space searches.' : 'Press a number, or type to narrow the list.';
  return (
    <footer class="chooser" role="group" aria-label={title}>
      <b>{title}</b>
      {choices ? <span class="typed">{typed ? `“${typed.trim()}”` : how}</span> : <Typing {...props} />}
      <span class="spring" />
      <button class="key" onClick={() => props.push({ answer: null })}>
        <kbd>Esc</kbd> cancel
      </button>
      {choices && <Rows {...props} />}
    </footer>
  );
}
