// Opens a note for review: as arcs, or as a read-only document with one sentence per line.
import * as vscode from 'vscode';
import type { Action } from '../server/protocol';
import { requireNote } from './activeNote';
import type { ArcPanels } from './arcs/panels';
import { command } from './commands/command';
import { activeNoteEditor, editorsOf, isReview, reviewUriOf } from './documents';
import type { Notes } from './notes';
import type { Server } from './server';
import { setting } from './settings';
import { serveTextReviews } from './text/textReview';

export class Reviews {
  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly notes: Notes,
    private readonly arcs: ArcPanels,
  ) {
    server.on('chronolens/openReview', async ({ uri, key }) => {
      const note = vscode.Uri.parse(uri);
      await this.open(note, editorsOf(uri)[0]?.viewColumn);
      await arcs.of(note)?.order({ action: { name: 'focus', key } });
    });
    context.subscriptions.push(
      command('review', () => this.toggle()),
      command('start', (uri: unknown) => this.start(uri instanceof vscode.Uri ? uri : undefined)),
    );
    serveTextReviews(context, server);
  }

  async open(note: vscode.Uri, column?: vscode.ViewColumn): Promise<void> {
    if (setting('reviewView') !== 'text') return void this.arcs.open(note, column);
    const uri = reviewUriOf(note);
    const viewColumn = editorsOf(uri.toString())[0]?.viewColumn ?? column;
    await vscode.window.showTextDocument(uri, { preview: false, viewColumn });
  }

  /** A group in which a page does not cover this note: one that is there already, so that the note stays as wide. */
  columnBeside(note: vscode.Uri): vscode.ViewColumn {
    const [editor] = [note, reviewUriOf(note)].flatMap((uri) => editorsOf(uri.toString()));
    const own = this.arcs.of(note)?.panel.viewColumn ?? editor?.viewColumn;
    const others = vscode.window.tabGroups.all.filter(({ viewColumn }) => viewColumn !== own);
    return (own && others.at(-1)?.viewColumn) ?? vscode.ViewColumn.Beside;
  }

  /** Goes to an item. A note that is not under review yet opens in `column`. */
  show(note: vscode.Uri, key: string, column: vscode.ViewColumn): Promise<void> {
    return this.act(note, { name: 'focus', key }, column);
  }

  /** Opens a note's review, and carries out an action there. */
  async act(note: vscode.Uri, action: Action, column?: vscode.ViewColumn): Promise<void> {
    await this.open(note, editorsOf(note.toString())[0]?.viewColumn ?? column);
    const arcs = setting('reviewView') === 'text' ? undefined : this.arcs.of(note);
    await (arcs?.order({ action }) ??
      this.server.request('chronolens/act', { uri: reviewUriOf(note).toString(), action }));
  }

  /** In place of the review that is active. */
  async turnTo(note: vscode.Uri): Promise<void> {
    const { active } = this.arcs;
    const editor = activeNoteEditor();
    if (active && !this.arcs.of(note)) return active.turnTo(note);
    if (editor && isReview(editor.document.uri))
      await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
    await this.open(note);
  }

  private async start(file: vscode.Uri | undefined = vscode.window.activeTextEditor?.document.uri): Promise<void> {
    if (!file) throw new Error('Open a text file first.');
    await this.notes.open(file);
    await this.open(file);
  }

  private async toggle(): Promise<void> {
    const note = requireNote();
    const editor = activeNoteEditor();
    if (this.arcs.active || (editor && isReview(editor.document.uri))) await this.notes.open(note);
    else await this.open(note, editorsOf(note.toString())[0]?.viewColumn);
  }
}
