// Requests about one note: the standard editor features, and the annotator's actions.
import { messageOf } from '../base/errors';
import { parseEdit, type Edit } from '../editing/edits';
import { isLink } from '../editing/view';
import { linkTitle } from '../editing/wording';
import type { Action } from '../protocol';
import { changesNote } from '../review/reviewer';
import { timelineOf } from '../time/timeline';
import { codeLenses } from './codeLens';
import { quickFixes } from './diagnostics';
import { hover } from './hover';
import { inlayHints } from './inlayHints';
import type { Project } from './project';
import { COMMANDS, type Surface } from './surface';

async function act(project: Project, uri: string, action: Action, revision?: number): Promise<string | undefined> {
  const session = project.require(uri);
  if (project.client.prompting) return undefined;
  session.requireSurface(uri);
  if (changesNote(action) && !project.settings.annotator && !(await project.ensureAnnotator())) return undefined;
  try {
    return await session.reviewer.act(action, revision);
  } finally {
    session.sendFocus(true);
  }
}

async function edit(project: Project, uri: string, change: Edit): Promise<void> {
  const session = project.require(uri);
  session.requireSurface(uri);
  if (await project.ensureAnnotator()) session.note.edit(change);
}

/** Without a review view, a link is decided through a question. */
async function show(project: Project, uri: string, key: string): Promise<void> {
  const { client } = project;
  await act(project, uri, { name: 'focus', key });
  if (client.hasViews) return client.notify('chronolens/openReview', { uri: project.require(uri).uri });
  const { view, text } = project.require(uri).requireSurface(uri);
  const link = view.byKey.get(key);
  if (!link || !isLink(link)) return;
  const options: [string, Edit][] = link.confirmed
    ? [['Delete', { op: 'delete', key }]]
    : [
        ['Accept', { op: 'accept', keys: [key] }],
        ['Reject', { op: 'reject', keys: [key] }],
      ];
  const chosen = options[
    (await client.pick(
      linkTitle(link, text),
      options.map(([label]) => ({ label })),
    )) ?? -1
  ] as [string, Edit] | undefined;
  if (chosen) await edit(project, uri, chosen[1]);
}

async function execute(project: Project, command: string, uri: string, argument: unknown): Promise<void> {
  if (command === COMMANDS.edit) return edit(project, uri, parseEdit(argument));
  if (command === COMMANDS.show) return show(project, uri, String(argument));
  if (command !== COMMANDS.chooseValue) throw new Error(`There is no command ${command}.`);
  if (!project.require(uri).note.view.byKey.has(String(argument))) return;
  await act(project, uri, { name: 'focus', key: String(argument) });
  await act(project, uri, { name: 'setProperty' });
}

export function serveNotes(project: Project): void {
  const { client } = project;
  const { connection } = client;

  /** A client that cannot be told to refresh would keep an empty answer, so it waits for the model. */
  const surfaceOf = async (uri: string): Promise<Surface | undefined> => {
    if (!client.hasViews) await project.find(uri)?.note.settled();
    return project.find(uri)?.surface(uri);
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
    execute(project, command, String(uri), argument).then(
      () => null,
      (error: unknown) => {
        client.tell('Error', messageOf(error));
        return null;
      },
    ),
  );

  client.handle('chronolens/act', async ({ uri, action, revision }) => ({
    message: await act(project, uri, action, revision),
  }));
  client.handle('chronolens/select', ({ uri, selections }) => {
    const session = project.find(uri);
    const layout = session?.surface(uri)?.layout;
    if (!session || !layout || selections.length === 0) return null;
    session.reviewer.cursor.select(
      selections.map(({ start, end }) => ({ start: layout.offset(start), end: layout.offset(end) })),
    );
    session.sendFocus(false);
    return null;
  });
  client.handle('chronolens/scrolled', ({ uri, top }) => {
    const session = project.find(uri);
    const layout = session?.surface(uri)?.layout;
    if (session && layout) session.note.lookAt(layout.offset(top));
    return null;
  });
  client.handle('chronolens/encoding', ({ uri, encoding }) => {
    project.setEncoding(uri, encoding);
    return null;
  });
  client.handle('chronolens/reviewText', ({ uri }) => project.open(uri).reviewText());
  client.handle('chronolens/timeline', ({ uri }) => {
    const note = project.find(uri)?.note;
    return note ? timelineOf(note.view, note.context.text) : null;
  });
}
