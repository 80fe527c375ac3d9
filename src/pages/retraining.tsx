// A retraining's report: whether to use the new model, what it mends, and what it learned from.
import type { VNode } from 'preact';
import { plural } from '../../server/core/base/plural';
import type { RetrainReport } from '../../server/protocol';
import { host, renderOnMessage } from './page';

export interface ReportPage {
  readonly report: RetrainReport;
  /** The name of the model that is active now. */
  readonly active: string;
}

/** The name of the model to use. */
export type ReportMessage = 'ready' | { readonly use: string };

const HEADLINES: Record<RetrainReport['verdict'], string> = {
  better: 'passed its trial',
  worse: 'would not help yet',
  undecided: 'is trained, but could not be tried',
};

function Choice({ report: { name, previous, previousTitle, verdict }, active }: ReportPage): VNode {
  const button = (use: string, label: string, isAdvised: boolean): VNode => (
    <button class={isAdvised ? '' : 'secondary'} onClick={() => host.postMessage({ use } satisfies ReportMessage)}>
      {label}
    </button>
  );
  return (
    <p class="choice">
      <strong role="status">{`The active model is ${active === previous ? previousTitle : active}.`}</strong>
      {active === name
        ? button(previous, `Go Back to ${previousTitle}`, false)
        : button(name, verdict === 'worse' ? `Use ${name} Anyway` : `Use ${name}`, verdict !== 'worse')}
    </p>
  );
}

function Scores({ name, previousTitle, withLiveLearning, tasks }: RetrainReport): VNode {
  const points = (f1: number): string => (100 * f1).toFixed(1);
  return (
    <table>
      <tr>
        <th>Score out of 100 (F1)</th>
        <th>{withLiveLearning ? `${previousTitle} with live learning` : previousTitle}</th>
        <th>{name}</th>
      </tr>
      {tasks.map((task) => (
        <tr>
          <td>{task.title}</td>
          <td>{points(task.old)}</td>
          <td>{points(task.new)}</td>
        </tr>
      ))}
    </table>
  );
}

function Examples({ name, previousTitle, mistakes, examples, learnedFrom }: RetrainReport): VNode {
  const notes = mistakes.notes < learnedFrom.length ? `${mistakes.notes} of your notes` : 'your notes';
  return (
    <section>
      <h2>On your own sentences</h2>
      <p>{`In ${notes}, ${previousTitle} makes ${plural(mistakes.before, 'mistake')} and ${name} makes ${mistakes.after}. It has learned from these, so expect more in new notes.`}</p>
      {examples.map(({ note, sentence: [before, words, after], about, wanted, ...said }) => (
        <figure>
          <blockquote>
            {before}
            <mark>{words}</mark>
            {after} <cite>{note}</cite>
          </blockquote>
          <figcaption>
            {`${about}: `}
            {said.after === wanted
              ? [`was ${said.before}, `, <b class="mended">{`now ${wanted}, as you have it`}</b>]
              : [
                  <b class="unmended">{`${said.after === said.before ? 'still' : 'now'} ${said.after}`}</b>,
                  `, where you have ${wanted}`,
                ]}
          </figcaption>
        </figure>
      ))}
    </section>
  );
}

renderOnMessage<ReportPage>((page) => {
  const { report } = page;
  const { name, verdict, reason, tasks, learnedFrom, newProperties, skipped } = report;
  return (
    <>
      <h1>{`${name} ${HEADLINES[verdict]}`}</h1>
      <Choice {...page} />
      <p>{`${reason} Live learning keeps your corrections with either model.`}</p>
      {tasks.length > 0 && <Scores {...report} />}
      <Examples {...report} />
      <h2>{`It learned from ${plural(learnedFrom.length, 'corrected note')}`}</h2>
      <p class="names" tabIndex={0}>
        {learnedFrom.join(', ')}
      </p>
      {newProperties.length > 0 && <p>{`It also learned to suggest ${newProperties.join(', ')}.`}</p>}
      <h2>{skipped.length > 0 ? 'Left out' : 'No note was left out'}</h2>
      {skipped.map((line) => (
        <p class="names" tabIndex={0}>
          {line}
        </p>
      ))}
    </>
  );
});
