// Decides which files are notes. All others are left alone.
import { readdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { LANGUAGE } from '../server/protocol';
import { command } from './commands/command';
import { showsNote } from './documents';
import type { Server } from './server';
import { setting } from './settings';

const CHOSEN = 'chosenNotes';

async function hasAnaforaFile(path: string): Promise<boolean> {
  const name = basename(path).toLowerCase();
  const names = [name, name.replace(/\.txt$/, '')];
  const beside = await readdir(dirname(path)).catch(() => []);
  return beside.some((file) =>
    names.includes(/^(.+)\.[^.]+\.[^.]+\.(?:inprogress|completed)\.xml$/.exec(file.toLowerCase())?.[1] ?? ''),
  );
}

export class Notes {
  private readonly adopted = new Set<string>();
  private readonly guarded = new Set<string>();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    const adoptAll = (): void => vscode.workspace.textDocuments.forEach((document) => void this.adopt(document));
    context.subscriptions.push(
      vscode.workspace.onDidOpenTextDocument((document) => this.adopt(document)),
      vscode.window.onDidChangeActiveTextEditor(() => this.guardActiveNote()),
      vscode.workspace.onDidSaveTextDocument(() => this.guardActiveNote()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('chronolens.notes') && adoptAll(),
      ),
      command('annotate', (uri: vscode.Uri | undefined = vscode.window.activeTextEditor?.document.uri) => {
        if (!uri) throw new Error('Open a text file first.');
        return this.open(uri);
      }),
    );
    adoptAll();
  }

  /** Opens a file as a note, and remembers that it is one. */
  async open(uri: vscode.Uri): Promise<void> {
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.window.showTextDocument(document);
    if (!(await this.isNote(document)))
      await this.context.workspaceState.update(CHOSEN, [...this.chosen(), uri.toString()]);
    await this.adopt(document);
  }

  private chosen(): string[] {
    return this.context.workspaceState.get<string[]>(CHOSEN, []);
  }

  private async isNote(document: vscode.TextDocument): Promise<boolean> {
    const { uri, fileName, languageId } = document;
    if (showsNote(document) || this.chosen().includes(uri.toString())) return true;
    if (uri.scheme !== 'file' || /\.(xml|jsonl)$/i.test(fileName)) return false;
    const globs = setting<string[]>('notes') ?? [];
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    return (
      (languageId === 'plaintext' && basename(fileName) === basename(dirname(fileName))) ||
      document.lineAt(0).text.startsWith('[meta ') ||
      globs.some(
        (glob) =>
          vscode.languages.match({ pattern: folder ? new vscode.RelativePattern(folder, glob) : glob }, document) > 0,
      ) ||
      hasAnaforaFile(fileName)
    );
  }

  /**
   * Browser VS Code autosaves, so one stray key would change the note. VS Code can only do this to the active editor.
   * It is done once, so that whoever makes the editor writeable again may keep it so.
   */
  private async guardActiveNote(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    const uri = document?.uri.toString() ?? '';
    if (document?.uri.scheme !== 'file' || document.isDirty || !this.adopted.has(uri) || this.guarded.has(uri)) return;
    this.guarded.add(uri);
    await vscode.commands.executeCommand('workbench.action.files.setActiveEditorReadonlyInSession');
  }

  private async adopt(document: vscode.TextDocument): Promise<void> {
    if (!(await this.isNote(document))) return;
    this.adopted.add(document.uri.toString());
    await this.guardActiveNote();
    void this.server.start();
    if (document.languageId !== LANGUAGE && !document.isClosed)
      await vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
  }
}
