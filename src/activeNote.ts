// The note that commands are about, whichever view shows it.
import * as vscode from 'vscode';
import { activeNoteEditor, noteUriOf, showsNote } from './documents';

const changed = new vscode.EventEmitter<void>();
let inArcs: vscode.Uri | undefined;
let last: vscode.Uri | undefined;

export const onActiveNoteChange: vscode.Event<void> = changed.event;

export function activeNote(): vscode.Uri | undefined {
  const editor = activeNoteEditor();
  return inArcs ?? (editor && noteUriOf(editor.document.uri));
}

/** While another tab, such as the walkthrough, is active, it is the one that was last worked on. */
export function noteAtHand(): vscode.Uri | undefined {
  const visible = vscode.window.visibleTextEditors.find(({ document }) => showsNote(document));
  return activeNote() ?? last ?? (visible && noteUriOf(visible.document.uri));
}

export function requireNote(): vscode.Uri {
  const note = noteAtHand();
  if (!note) throw new Error('Open a note first. The "Annotate" button above a text file makes it one.');
  return note;
}

function notice(): void {
  last = activeNote() ?? last;
  changed.fire();
}

export function setNoteInArcs(note: vscode.Uri | undefined): void {
  inArcs = note;
  notice();
}

export function registerActiveNote(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.window.onDidChangeActiveTextEditor(notice),
    // A file becomes a note some time after its editor opens.
    vscode.workspace.onDidOpenTextDocument(notice),
  );
}

/** The workspace's only folder, else that of the note at hand, else the one that the user picks. */
export async function folderAtHand(): Promise<vscode.Uri | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error('Open the folder that holds your notes first.');
  if (folders.length === 1) return folders[0].uri;
  const note = activeNote();
  const holding = note && vscode.workspace.getWorkspaceFolder(note);
  return (holding ?? (await vscode.window.showWorkspaceFolderPick()))?.uri;
}
