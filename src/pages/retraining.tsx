import type { VNode } from 'preact';
import { plural } from '../../server/core/base/plural';
import type { RetrainReport } from '../../server/protocol';
import { renderOnMessage } from './page';
import { Plot, type Series } from './plot';

const HEADLINES: Record<RetrainReport['verdict'], string> = {
  better: 'passed the comparison',
  worse: 'did not pass the comparison',
  undecided: 'could not be judged',
};

function Comparison({ name, previousTitle, withLiveLearning, tasks, curve }: RetrainReport): VNode {
  const row = (Cell: 'th' | 'td', cells: string[]): VNode => (
    <tr>
      {cells.map((cell) => (
        <Cell>{cell}</Cell>
      ))}
    </tr>
  );
  const change = (difference: number): string => `${difference < 0 ? '−' : '+'}${Math.abs(difference).toFixed(3)}`;
  const previous = withLiveLearning ? `${previousTitle} with live learning` : previousTitle;
  const series = tasks.map(({ task, title }): Series => ({
    label: title.split(' ')[0],
    points: curve.toSorted((a, b) => a.notes - b.notes).map(({ notes, scores }) => [notes, scores[task]]),
  }));
  return (
    <>
      <table>
        {row('th', ['Held-out notes', previous, name, 'Change'])}
        {tasks.map((task) =>
          row('td', [task.title, task.old.toFixed(3), task.new.toFixed(3), change(task.new - task.old)]),
        )}
      </table>
      <h2>Learning curve</h2>
      <Plot series={series} xTitle="corrected notes learned from" yMax={1} />
    </>
  );
}

renderOnMessage<RetrainReport>((report) => {
  const { name, verdict, notes, reason, tasks, losses, skipped } = report;
  const loss: Series = { label: 'loss', points: losses.map((value, i) => [i + 1, value]) };
  return (
    <>
      <h1>{`${name} ${HEADLINES[verdict]}`}</h1>
      <p>{`It learned from ${plural(notes, 'corrected note')}. ${reason}`}</p>
      {tasks.length > 0 && <Comparison {...report} />}
      <h2>Training loss</h2>
      <Plot series={[loss]} xTitle="epoch" yMax={Math.max(...losses) || 1} />
      {skipped.length > 0 && [
        <h2>Skipped notes</h2>,
        <ul>
          {skipped.map((line) => (
            <li>{line}</li>
          ))}
        </ul>,
      ]}
    </>
  );
});
