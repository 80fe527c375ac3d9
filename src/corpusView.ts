// The notes of the workspace by state, and "Next Note".
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { CorpusEntry, NoteState, PassedOverGroup } from '../server/protocol';
import { activeNote } from './activeNote';
import { command } from './commands';
import { noteUriOf } from './documents';
import type { Notes } from './notes';
import type { Reviews } from './review';
import type { Server } from './server';

const GROUPS: Record<NoteState, { title: string; icon: string }> = {
  inprogress: { title: 'In progress', icon: 'edit' },
  new: { title: 'Not started', icon: 'circle-large-outline' },
  completed: { title: 'Completed', icon: 'pass-filled' },
  gold: { title: 'Gold', icon: 'star-full' },
};

/** A file that was passed over, or the count of those that go unnamed. */
interface Unread {
  readonly label: string;
  readonly reason: string;
}

type Row = NoteState | CorpusEntry | 'passedOver' | PassedOverGroup | Unread;

const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;

function namesOf({ reason, names, count }: PassedOverGroup): Unread[] {
  const labels = count > names.length ? [...names, `and ${count - names.length} more`] : names;
  return labels.map((label) => ({ label, reason }));
}

class CorpusTree implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private listing?: Promise<CorpusEntry[]>;
  private unread?: Promise<PassedOverGroup[]>;
  private readonly shares = new Map<string, number>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly server: Server) {}

  entries(): Promise<CorpusEntry[]> {
    return (this.listing ??= this.server.request('chronolens/corpus', {}));
  }

  passedOver(): Promise<PassedOverGroup[]> {
    return (this.unread ??= this.server.request('chronolens/passedOver', {}));
  }

  reload(): void {
    this.unread = undefined;
    this.listing = undefined;
    this.shares.clear();
    this.redraw();
  }

  /** An open note reports for itself, which saves listing the corpus after every key. */
  async update(path: string, state: NoteState, share: number): Promise<void> {
    const entries = (await this.listing) ?? [];
    const index = entries.findIndex((entry) => entry.path === path);
    if (index < 0 || (entries[index].state === state && this.shares.get(path) === share)) return;
    entries[index] = { ...entries[index], state };
    this.shares.set(path, share);
    this.redraw();
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (row === 'passedOver') return this.passedOver();
    if (typeof row === 'object') return 'names' in row ? namesOf(row) : [];
    const entries = await this.entries();
    if (row) return entries.filter(({ state }) => state === row);
    const groups = (Object.keys(GROUPS) as NoteState[]).filter((group) => entries.some(({ state }) => state === group));
    return (await this.passedOver()).length > 0 ? [...groups, 'passedOver'] : groups;
  }

  async getTreeItem(row: Row): Promise<vscode.TreeItem> {
    if (row === 'passedOver') {
      const count = (await this.passedOver()).reduce((sum, group) => sum + group.count, 0);
      return { id: row, label: 'Passed over', description: String(count), collapsibleState: Expanded };
    }
    if (typeof row === 'string') {
      const count = (await this.getChildren(row)).length;
      return {
        id: row,
        label: GROUPS[row].title,
        description: String(count),
        collapsibleState: (row === 'inprogress' || row === 'new') && count <= 500 ? Expanded : Collapsed,
      };
    }
    if ('names' in row)
      return {
        label: row.reason,
        tooltip: row.reason,
        iconPath: new vscode.ThemeIcon('info'),
        collapsibleState: Expanded,
      };
    if ('label' in row) return { label: row.label, tooltip: row.reason };
    const { name, path, state, others } = row;
    const share =
      state === 'inprogress'
        ? (this.shares.get(path) ?? (await this.server.request('chronolens/reviewedShare', { path })))
        : undefined;
    if (share !== undefined) this.shares.set(path, share);
    return {
      label: name,
      description: [
        share !== undefined && `${Math.round(100 * share)}%`,
        others.length > 0 && `also ${others.join(', ')}`,
      ]
        .filter(Boolean)
        .join(' · '),
      tooltip: vscode.workspace.asRelativePath(path),
      iconPath: new vscode.ThemeIcon(GROUPS[state].icon),
      contextValue: state,
      command: { title: 'Review', command: 'chronolens.reviewEntry', arguments: [row] },
    };
  }

  private redraw(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.changed.fire(undefined), 500);
  }
}

export function registerCorpusView(
  context: vscode.ExtensionContext,
  server: Server,
  notes: Notes,
  reviews: Reviews,
): void {
  const tree = new CorpusTree(server);
  const review = ({ path }: CorpusEntry): Promise<void> => reviews.open(vscode.Uri.file(path));
  const thenRun =
    (action: string) =>
    async (entry: CorpusEntry): Promise<void> => {
      await notes.open(vscode.Uri.file(entry.path));
      await vscode.commands.executeCommand(`chronolens.${action}`);
    };

  const nextNote = async (): Promise<void> => {
    const path = activeNote()?.fsPath;
    const next = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Choosing the next note' },
      () => server.request('chronolens/nextNote', { after: path }),
    );
    if (!next) return void vscode.window.showInformationMessage('No other note is left to do.');
    await reviews.turnTo(vscode.Uri.file(next.path));
  };

  const watcher = vscode.workspace.createFileSystemWatcher('**/*', false, true, false);
  const onFiles = (file: vscode.Uri): void => {
    const { fsPath } = file;
    const isHidden = /(^|\/)\.|\.decisions\.jsonl/.test(vscode.workspace.asRelativePath(file, false));
    const open = [...vscode.workspace.textDocuments.map(({ uri }) => noteUriOf(uri)), activeNote()];
    const isOwnSave =
      fsPath.endsWith('.inprogress.xml') && open.some((uri) => uri && dirname(uri.fsPath) === dirname(fsPath));
    if (!isHidden && !isOwnSave) tree.reload();
  };
  server.on('chronolens/summary', ({ uri, state, reviewed, sentences }) =>
    tree.update(vscode.Uri.parse(uri).fsPath, state, reviewed / Math.max(1, sentences)),
  );

  context.subscriptions.push(
    watcher,
    watcher.onDidCreate(onFiles),
    watcher.onDidDelete(onFiles),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('chronolens') && tree.reload()),
    // After the language client has told the server.
    vscode.workspace.onDidChangeWorkspaceFolders(() => setTimeout(() => tree.reload())),
    vscode.window.registerTreeDataProvider('chronolens.corpus', tree),
    command('refreshCorpus', () => tree.reload()),
    command('reviewEntry', review),
    command('completeEntry', thenRun('complete')),
    command('reopenEntry', thenRun('reopen')),
    command('nextNote', nextNote),
  );
}
