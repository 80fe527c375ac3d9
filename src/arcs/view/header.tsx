// Whose work this is and how far it has come, each with the control that changes it.
import type { JSX } from 'preact';
import { listed } from '../../../server/core/base/listed';
import { plural } from '../../../server/core/base/plural';
import type { ActionName, Drawing } from '../../../server/protocol';
import { sentencesThatAre } from '../items';
import { NEXT_REMARK } from '../moves';
import { useChoice } from './choices';
import { classes } from './classes';
import type { Props } from './page';

function suggestionsState({ blind, between, lock, failure, waiting, model }: Drawing): string | undefined {
  if (blind || between || (lock && !model)) return undefined;
  if (failure) return 'No suggestions';
  return waiting ? 'Suggestions arriving…' : `Suggested by ${model}`;
}

function Annotating({ drawing, reviewed, all }: { drawing: Drawing; reviewed: number; all: number }): JSX.Element {
  const [blind, setBlind] = useChoice(drawing, 'blind');
  return (
    <>
      <label
        title={drawing.blindByRule ? 'This project has the note annotated without suggestions' : 'Hide all suggestions'}
      >
        <input
          type="checkbox"
          checked={blind}
          disabled={drawing.blindByRule}
          onChange={({ currentTarget }) => {
            setBlind(currentTarget.checked);
            currentTarget.blur();
          }}
        />
        Blind
      </label>
      <span class="progress" title="Sentences reviewed">
        <progress max={all} value={reviewed} />
        {reviewed} of {all}
      </span>
    </>
  );
}

function Adjudicating({
  drawing: { between = ['', ''], compared, toCome, items, state },
}: {
  drawing: Drawing;
}): JSX.Element {
  const open = items.filter(({ dispute }) => dispute).length;
  const [first, second] = between;
  const earlier = compared.filter((name) => name !== second);
  const isLater = state !== 'completed' && second && earlier.length > 0 && !compared.includes(first);
  return (
    <span class="progress">
      <span class="between">
        {state === 'completed' ? 'Gold from' : 'Adjudicating'}{' '}
        {isLater ? `${second} after ${listed(earlier)}` : listed(compared) || 'its file'}
        {state !== 'completed' && toCome.length > 0 && `, then ${listed(toCome)}`}
      </span>
      {state !== 'completed' && <b class={classes({ disputed: open > 0 })}>{plural(open, 'disagreement')} left</b>}
    </span>
  );
}

export function Header({ state: { drawing }, push }: Props): JSX.Element {
  const reviewed = sentencesThatAre(drawing, 'reviewed').length;
  const all = reviewed + sentencesThatAre(drawing, 'open').length;
  const copied = drawing.sentences.filter(({ copy }) => copy === 'same').length;
  const suggestions = suggestionsState(drawing);
  const problems = drawing.problems.filter(({ severity }) => severity !== 'info');
  const act = (name: ActionName) => (): void => push({ action: { name } });
  const [shownPass, setPass] = useChoice(drawing, 'pass');
  const choosePass = ({ currentTarget }: { currentTarget: HTMLSelectElement }): void => {
    setPass(currentTarget.value);
    currentTarget.blur();
  };
  return (
    <header>
      <button class="who" title="Change your annotator name" onClick={act('chooseName')}>
        {drawing.annotator ? `By ${drawing.annotator}` : 'Set your name'}
      </button>
      <select aria-label="Pass" title="The pass that you are annotating" value={shownPass} onChange={choosePass}>
        {[...new Set([...drawing.passes, drawing.pass])].map((pass) => (
          <option key={pass} value={pass}>
            {pass}
          </option>
        ))}
      </select>
      {drawing.between ? (
        <Adjudicating drawing={drawing} />
      ) : (
        <Annotating drawing={drawing} reviewed={reviewed} all={all} />
      )}
      {problems.length > 0 && (
        <button
          class="problems"
          title="Go to the next problem (F8)"
          onClick={() =>
            push(problems.some(({ keys }) => keys.length > 0) ? { key: 'f8' } : { action: { name: 'fixProblem' } })
          }
        >
          ⚠ {plural(problems.length, 'problem')}
        </button>
      )}
      {copied > 0 && !drawing.waiting && (
        <button
          class="primary"
          title="They have your labels from an earlier note (Shift+Enter)"
          onClick={act('acceptCopied')}
        >
          Accept {copied} copied
        </button>
      )}
      {drawing.remarks.length > 0 && (
        <button class="comments" title="Go to the next question or comment" onClick={() => push({ key: NEXT_REMARK })}>
          {plural(drawing.remarks.length, 'comment')}
        </button>
      )}
      {!suggestions && <span class="spring" />}
      {suggestions && (
        <button
          class={classes({ suggestions, arriving: drawing.waiting })}
          title={drawing.failure ?? 'Manage the models'}
          onClick={() => push({ command: 'models' })}
        >
          {suggestions}
        </button>
      )}
      <button class="repeats" title="Undo (U or Ctrl+Z)" aria-label="Undo" onClick={act('undo')}>
        ↶
      </button>
      <button class="repeats" title="Redo (Shift+U or Ctrl+Shift+Z)" aria-label="Redo" onClick={act('redo')}>
        ↷
      </button>
      {drawing.hasGuideline && <button onClick={() => push({ command: 'guideline' })}>Guideline</button>}
      {drawing.mayAdjudicate && (
        <button
          class={classes({ primary: drawing.state === 'new' })}
          title="Settle what its annotators differ on, or correct its gold"
          onClick={() => push({ action: { name: 'adjudicate' } })}
        >
          Adjudicate
        </button>
      )}
      <button title="Show the timeline (W)" onClick={() => push({ command: 'timeline' })}>
        Timeline
      </button>
      {drawing.state === 'completed' ? (
        <>
          <button onClick={() => push({ command: 'export' })}>Export</button>
          <button class="primary" title="Shift+N" onClick={() => push({ command: 'nextNote' })}>
            Next note
          </button>
        </>
      ) : (
        <button
          class={classes({ primary: reviewed === all })}
          title="Mark the note completed (Shift+C)"
          onClick={act('complete')}
        >
          Complete
        </button>
      )}
    </header>
  );
}
