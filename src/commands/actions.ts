// Sends keys, commands and selections to the server, and puts the caret where it says.
import * as vscode from 'vscode';
import { ACTIONS, withoutIcons, type Action, type ActionName, type NoteFocus } from '../../server/protocol';
import { requireNote } from '../activeNote';
import type { ArcPanels } from '../arcs/panels';
import { command } from './command';
import { activeNoteEditor, editorsOf, isReview, noteUriOf, requireNoteEditor, showsNote, toRange } from '../documents';
import type { Prompts } from '../prompts';
import { fixProblem } from '../text/quickFix';
import type { Server } from '../server';

const OTHER_KEYS = [
  { key: '1 to 9, 0', title: 'Jump to That Entity of the Sentence' },
  { key: 'ctrl+.', title: 'Fix the Problem Here…', name: 'fixProblem' },
  { key: 'w', title: 'Show Timeline', name: 'timeline' },
  { key: 'shift+n', title: 'Next Note', name: 'nextNote' },
  { key: 'shift+h', title: 'How Was This Labelled?', name: 'howLabelled' },
  { key: 'q', title: 'Back to the Note', name: 'review' },
];

async function showKeys(): Promise<void> {
  const keys = [
    ...Object.entries(ACTIONS).flatMap(([name, action]) => ('key' in action ? [{ name, ...action }] : [])),
    ...OTHER_KEYS,
  ];
  const items = keys.map(({ key, title, name }) => ({
    label: key.replace(/\b[a-z](?![a-z] )/g, (letter) => letter.toUpperCase()),
    description: title,
    name,
  }));
  const chosen = await vscode.window.showQuickPick(items, {
    title: 'Keys of the review view',
    matchOnDescription: true,
  });
  if (chosen?.name) await vscode.commands.executeCommand(`chronolens.${chosen.name}`);
}

export function registerActions(
  context: vscode.ExtensionContext,
  server: Server,
  arcs: ArcPanels,
  prompts: Prompts,
): void {
  const revisions = new Map<string, number>();
  server.on('chronolens/summary', ({ uri, revision }) => revisions.set(uri, revision));
  const actInEditor = async (editor: vscode.TextEditor, action: Action): Promise<void> => {
    const document = editor.document.uri;
    if (action.name === 'jump' && prompts.takeDigit(action.number)) return;
    const revision = revisions.get(noteUriOf(document).toString());
    // The note's own editor draws no focus, so the caret is all that an action there can be aimed by.
    const selections = isReview(document) ? undefined : editor.selections.map(({ start, end }) => ({ start, end }));
    const sent = server.request('chronolens/act', { uri: document.toString(), action, revision, selections });
    const { message } = await prompts.during(action, sent);
    if (message) vscode.window.setStatusBarMessage(withoutIcons(message), 6000);
  };
  /** `about` is the note, where it is not the one at hand. */
  const act = (action: Action, about?: unknown): Promise<void> => {
    const note = about instanceof vscode.Uri && !isReview(about) ? about : requireNote();
    const editor = activeNoteEditor();
    if (editor && noteUriOf(editor.document.uri).toString() === note.toString()) return actInEditor(editor, action);
    const panel = arcs.of(note);
    if (!panel) return actInEditor(requireNoteEditor(), action);
    panel.panel.reveal();
    return panel.order({ action });
  };

  /** The carets that were set here, whose echo must not be taken for the annotator's own move. */
  const placed = new WeakMap<vscode.TextEditor, vscode.Position[]>();
  const followed = new WeakSet<vscode.TextEditor>();
  const follow = (editor: vscode.TextEditor, focus: NoteFocus): void => {
    // A review view that has just opened goes to where the review stands.
    const place = focus.caret ?? (followed.has(editor) ? undefined : (focus.target.at(0) ?? focus.sentence)?.start);
    if (!place || !isReview(editor.document.uri)) return;
    followed.add(editor);
    const caret = new vscode.Position(place.line, place.character);
    if (!editor.selection.isEmpty || !editor.selection.active.isEqual(caret))
      placed.set(editor, [...(placed.get(editor) ?? []).slice(-8), caret]);
    editor.selection = new vscode.Selection(caret, caret);
    const sentence = focus.sentence ? toRange(focus.sentence) : new vscode.Range(caret, caret);
    editor.revealRange(
      new vscode.Range(sentence.start, sentence.end.translate(1)),
      vscode.TextEditorRevealType.InCenterIfOutsideViewport,
    );
  };
  const latest = new Map<string, NoteFocus>();
  server.on('chronolens/focus', (focus) => {
    latest.set(focus.uri, focus);
    editorsOf(focus.uri).forEach((editor) => follow(editor, focus));
  });

  context.subscriptions.push(
    ...Object.keys(ACTIONS).map((name) => command(name, (about?: unknown) => act({ name: name as ActionName }, about))),
    command('jump', (number: number) => act({ name: 'jump', number })),
    command('showKeys', () => arcs.active?.order({ command: 'showKeys' }) ?? showKeys()),
    command('fixProblem', () => arcs.active?.order({ action: { name: 'fixProblem' } }) ?? fixProblem()),
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      const focus = editor && latest.get(editor.document.uri.toString());
      if (editor && focus) follow(editor, { ...focus, caret: undefined });
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, selections, kind }) => {
      const byPerson =
        kind === vscode.TextEditorSelectionChangeKind.Keyboard || kind === vscode.TextEditorSelectionChangeKind.Mouse;
      const ours =
        placed.get(textEditor)?.findIndex((caret) => selections[0].isEmpty && caret.isEqual(selections[0].active)) ??
        -1;
      placed.get(textEditor)?.splice(0, ours + 1);
      // Find and the Problems panel select text; a bare caret with no cause is only an editor being restored.
      if (
        !showsNote(textEditor.document) ||
        (!byPerson && (ours >= 0 || (kind === undefined && selections[0].isEmpty)))
      )
        return;
      void server.request('chronolens/select', {
        uri: textEditor.document.uri.toString(),
        selections: selections.map(({ start, end }) => ({ start, end })),
      });
    }),
  );
}
