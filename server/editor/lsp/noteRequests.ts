// Requests about one note: the standard editor features, and the annotator's actions.
import { Refusal, complaintOf } from '../../core/base/refusal';
import { keysOf, parseEdit, type Edit } from '../../core/editing/edits';
import { isLink } from '../../core/editing/view';
import { linkTitle } from '../../core/editing/wording';
import type { Action, TextRange } from '../../protocol';
import { GONE } from '../review/actionContext';
import { codeLenses } from './codeLens';
import { quickFixes } from './diagnostics';
import { hover } from './hover';
import { inlayHints } from './inlayHints';
import { COMMANDS, type Surface } from './surface';
import type { Workspace } from './workspace';

async function act(workspace: Workspace, uri: string, action: Action, revision?: number): Promise<string | undefined> {
  const session = workspace.require(uri);
  if (workspace.client.prompting) return undefined;
  session.requireSurface(uri);
  session.arcSession.dismiss();
  try {
    return await session.reviewer.act(action, revision);
  } finally {
    session.sendFocus(true);
  }
}

function select(workspace: Workspace, uri: string, selections: readonly TextRange[]): void {
  const session = workspace.find(uri);
  const layout = session?.surface(uri)?.layout;
  if (!session || !layout || selections.length === 0) return;
  session.reviewer.cursor.select(
    selections.map(({ start, end }) => ({ start: layout.offset(start), end: layout.offset(end) })),
  );
  session.sendFocus(false);
}

async function edit(workspace: Workspace, uri: string, change: Edit): Promise<void> {
  const session = workspace.require(uri);
  session.requireSurface(uri);
  if (!(await workspace.ensureAnnotator()) || session.note.edit(change)) return;
  if (keysOf(change).some((key) => !session.note.view.byKey.has(key))) workspace.client.tell('Info', GONE);
}

/** Without a review view, a link is decided through a question. */
async function show(workspace: Workspace, uri: string, key: string): Promise<void> {
  const { client } = workspace;
  const session = workspace.require(uri);
  if (!workspace.client.prompting) await session.focus(key);
  if (client.hasViews) return client.notify('chronolens/openReview', { uri: session.uri, key });
  const { view, text } = session.requireSurface(uri);
  const link = view.byKey.get(key);
  if (!link || !isLink(link)) return;
  const options: [string, Edit][] = link.confirmed
    ? [['Delete', { op: 'delete', key: link.key }]]
    : [
        ['Accept', { op: 'accept', keys: [link.key] }],
        ['Reject', { op: 'reject', keys: [link.key] }],
      ];
  const chosen = options[
    (await client.pick(
      linkTitle(link, text),
      options.map(([label]) => ({ label })),
    )) ?? -1
  ] as [string, Edit] | undefined;
  if (chosen) await edit(workspace, uri, chosen[1]);
}

async function execute(workspace: Workspace, command: string, uri: string, argument: unknown): Promise<void> {
  if (command === COMMANDS.edit) return edit(workspace, uri, parseEdit(argument));
  if (command === COMMANDS.show) return show(workspace, uri, String(argument));
  if (command !== COMMANDS.chooseValue) throw new Refusal(`There is no command ${command}.`);
  if (!workspace.require(uri).note.view.byKey.has(String(argument))) return workspace.client.tell('Info', GONE);
  await act(workspace, uri, { name: 'focus', key: String(argument) });
  await act(workspace, uri, { name: 'setProperty' });
}

export function serveNotes(workspace: Workspace): void {
  const { client } = workspace;
  const { connection } = client;

  /** A client that cannot be told to refresh would keep an empty answer, so it waits for the model. */
  const surfaceOf = async (uri: string): Promise<Surface | undefined> => {
    if (!client.hasViews) await workspace.find(uri)?.note.settled();
    return workspace.find(uri)?.surface(uri);
  };
  connection.onCodeLens(({ textDocument }) =>
    surfaceOf(textDocument.uri).then((surface) => (surface ? codeLenses(surface) : [])),
  );
  connection.languages.inlayHint.on(({ textDocument, range }) =>
    surfaceOf(textDocument.uri).then((surface) => (surface ? inlayHints(surface, range) : [])),
  );
  connection.onHover(({ textDocument, position }) =>
    surfaceOf(textDocument.uri).then((surface) => surface && hover(surface, position)),
  );
  connection.onCodeAction(({ textDocument, context }) => quickFixes(textDocument.uri, context.diagnostics));
  connection.onExecuteCommand(({ command, arguments: [uri, argument] = [] }) =>
    execute(workspace, command, String(uri), argument).then(
      () => null,
      (error: unknown) => {
        client.complain('Error', complaintOf(error), String(uri));
        return null;
      },
    ),
  );

  client.handle('chronolens/act', async ({ uri, action, revision, selections = [] }) => {
    if (!client.prompting) select(workspace, uri, selections);
    return { message: await act(workspace, uri, action, revision) };
  });
  client.handle('chronolens/openArcs', ({ uri, view, top = 0 }) => {
    const session = workspace.open(uri);
    session.note.lookAt(top);
    return session.showArcs(view);
  });
  client.handle('chronolens/drawArcs', ({ uri }) => workspace.require(uri).arcSession.draw());
  client.handle('chronolens/closeArcs', ({ uri, view }) => {
    workspace.closeArcs(uri, view);
    return null;
  });
  client.handle('chronolens/arcAct', ({ uri, ...request }) => workspace.require(uri).arcSession.act(request));
  client.handle('chronolens/arcAnswer', ({ uri, answer }) => workspace.require(uri).arcSession.answer(answer));
  client.handle('chronolens/select', ({ uri, selections }) => {
    select(workspace, uri, selections);
    return null;
  });
  client.handle('chronolens/scrolled', ({ uri, top }) => {
    const session = workspace.find(uri);
    const layout = session?.surface(uri)?.layout;
    if (session && layout) session.note.lookAt(layout.offset(top));
    return null;
  });
  client.handle('chronolens/encoding', ({ uri, encoding }) => {
    workspace.setEncoding(uri, encoding);
    return null;
  });
  client.handle('chronolens/reviewText', ({ uri }) => workspace.open(uri).reviewText());
}
