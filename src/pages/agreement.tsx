import type { ComponentChild, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../server/core/base/plural';
import type { AgreementPage, Disagreement, Disagreements, PairPage, Table } from '../../server/protocol';
import { host, renderOnMessage } from './page';

export type ToPage = { readonly page: AgreementPage } | { readonly message: string };
export type FromPage =
  'ready' | 'refresh' | { readonly path: string; readonly annotator: string; readonly key: string };

const send = (message: FromPage): void => host.postMessage(message);
const remark = (text: string): VNode => <p class="remark">{text}</p>;
/** Right-to-left text must not reorder what is around it. */
const isolated = (text: string): VNode => <bdi>{text}</bdi>;

function table([heading, ...rows]: Table): VNode {
  const row = (Cell: 'th' | 'td', cells: readonly string[]): VNode => (
    <tr>
      {cells.map((cell) => (
        <Cell>{isolated(cell)}</Cell>
      ))}
    </tr>
  );
  return (
    <div class="figures">
      <table>{[row('th', heading), ...rows.map((cells) => row('td', cells))]}</table>
    </div>
  );
}

/** Its content is rendered when it is first opened, since a list can have thousands of rows. */
function LazyDetails({ summary, content }: { summary: ComponentChild; content: () => ComponentChild }): VNode {
  const [wasOpened, setOpened] = useState(false);
  return (
    <details onToggle={() => setOpened(true)}>
      <summary>{summary}</summary>
      {wasOpened && content()}
    </details>
  );
}

function disagreement({ note, path, context, sides }: Disagreement, annotators: readonly string[]): VNode {
  const answers = sides.map(({ answer, key }, i) => {
    const annotator = annotators[i];
    const label = [<b>{isolated(annotator)}</b>, ' ', isolated(answer)];
    if (!path || !key) return <span class="answer">{label}</span>;
    const title = `Show this among the annotations of ${annotator}`;
    return (
      <button class="answer" title={title} onClick={() => send({ path, annotator, key })}>
        {label}
      </button>
    );
  });
  return (
    <li>
      <div class="place">
        <bdi class="note">{note}</bdi> {isolated(context ?? '')}
      </div>
      {answers}
    </li>
  );
}

function group({ kind, count, items }: Disagreements, annotators: readonly string[]): VNode {
  const more = `And ${count - items.length} more, which the command line lists: agreement --disagreements.`;
  const content = (): ComponentChild => [
    <ol>{items.map((item) => disagreement(item, annotators))}</ol>,
    count > items.length && remark(more),
  ];
  return <LazyDetails summary={[<span class="count">{count}</span>, ' ', isolated(kind)]} content={content} />;
}

function figures({ sections, footnotes }: Pick<PairPage, 'sections' | 'footnotes'>): ComponentChild {
  return [
    sections.map(({ title, tables, confusions }) => [
      <h2>{title}</h2>,
      tables.map(table),
      confusions.length > 0 && <LazyDetails summary="Who chose which value" content={() => confusions.map(table)} />,
    ]),
    footnotes.map(remark),
  ];
}

function pairView(pair: PairPage): ComponentChild {
  const { annotators, disagreements, passedOver } = pair;
  const total = disagreements.reduce((sum, { count }) => sum + count, 0);
  return [
    <h2>{plural(total, 'disagreement')}</h2>,
    disagreements.map((kind) => group(kind, annotators)),
    figures(pair),
    passedOver.map(remark),
  ];
}

const refreshButton = (): VNode => (
  <button class="refresh" onClick={() => send('refresh')}>
    Measure again
  </button>
);

/** Kept outside the component, so that the same pair is shown after measuring again. */
let lastChosen = '';

function Pairs({ overall, pairs, passedOver }: AgreementPage): ComponentChild {
  const views = [
    ...(overall ? [{ name: `All ${overall.annotators.length} annotators`, show: () => figures(overall) }] : []),
    ...pairs.map((pair) => ({ name: pair.annotators.join(' and '), show: () => pairView(pair) })),
  ];
  const names = views.map(({ name }) => name);
  const [wanted, choose] = useState(lastChosen);
  const chosen = Math.max(0, names.indexOf(wanted));
  lastChosen = wanted;
  const tabs = names.map((name, i) => (
    <button class="pair" aria-pressed={i === chosen} onClick={() => choose(name)}>
      {isolated(name)}
    </button>
  ));
  return [
    <nav>{[tabs, refreshButton()]}</nav>,
    <div key={names[chosen]}>{views[chosen].show()}</div>,
    passedOver.map(remark),
  ];
}

renderOnMessage<ToPage>((data) =>
  'page' in data ? <Pairs {...data.page} /> : [<nav>{refreshButton()}</nav>, <p>{data.message}</p>],
);
