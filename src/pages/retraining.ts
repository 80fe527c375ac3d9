import type { RetrainReport } from '../../server/protocol';
import { element, showOnMessage } from './page';
import { plot } from './plot';

const HEADLINES: Record<RetrainReport['verdict'], string> = {
  better: 'passed the comparison',
  worse: 'did not pass the comparison',
  undecided: 'could not be judged',
};

function comparison({ name, previousTitle, withLiveLearning, tasks, curve }: RetrainReport): Node[] {
  if (tasks.length === 0) return [];
  const row = (tag: 'th' | 'td', cells: string[]): Node =>
    element('tr', '', ...cells.map((cell) => element(tag, '', cell)));
  const change = (difference: number): string => `${difference < 0 ? '−' : '+'}${Math.abs(difference).toFixed(3)}`;
  const points = curve.toSorted((a, b) => a.notes - b.notes);
  return [
    element(
      'table',
      '',
      row('th', [
        'Held-out notes',
        withLiveLearning ? `${previousTitle} with live learning` : previousTitle,
        name,
        'Change',
      ]),
      ...tasks.map((task) =>
        row('td', [task.title, task.old.toFixed(3), task.new.toFixed(3), change(task.new - task.old)]),
      ),
    ),
    element('h2', '', 'Learning curve'),
    plot(
      tasks.map(({ task, title }) => ({
        label: title.split(' ')[0],
        points: points.map(({ notes, scores }) => [notes, scores[task]]),
      })),
      'corrected notes learned from',
      1,
    ),
  ];
}

showOnMessage<RetrainReport>((report) => [
  element('h1', '', `${report.name} ${HEADLINES[report.verdict]}`),
  element(
    'p',
    '',
    `It learned from ${report.notes} corrected ${report.notes === 1 ? 'note' : 'notes'}. ${report.reason}`,
  ),
  ...comparison(report),
  element('h2', '', 'Training loss'),
  plot(
    [{ label: 'loss', points: report.losses.map((loss, i) => [i + 1, loss]) }],
    'epoch',
    Math.max(...report.losses) || 1,
  ),
  ...(report.skipped.length > 0
    ? [element('h2', '', 'Skipped notes'), element('ul', '', ...report.skipped.map((line) => element('li', '', line)))]
    : []),
]);
