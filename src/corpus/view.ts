// The notes of the workspace and how far each has come, and "Next Note".
import * as vscode from 'vscode';
import { basename, dirname } from 'node:path';
import {
  withoutLinks,
  type CorpusEntry,
  type NoteState,
  type NoteSummary,
  type PassedOverGroup,
} from '../../server/protocol';
import { activeNote } from '../activeNote';
import { command } from '../commands/command';
import type { Notes } from '../notes';
import type { Reviews } from '../review';
import type { Server } from '../server';
import { onSettingsChange, setting } from '../settings';
import { CorpusFeed } from './feed';
import { Histories } from './histories';
import {
  contextOf,
  describe,
  describePasses,
  GROUPINGS,
  groupsOf,
  isOwnPass,
  type Group,
  type Grouping,
  type NoteRow,
} from './rows';

const GROUPING_KEY = 'corpusGrouping';

const ICONS: Record<NoteState, string> = {
  inprogress: 'edit',
  new: 'circle-large-outline',
  completed: 'pass-filled',
  gold: 'star-full',
};

/** A file that was passed over, or the count of those that go unnamed. */
interface Unread {
  readonly label: string;
  readonly reason: string;
}

type Row = Group | NoteRow | 'passedOver' | PassedOverGroup | Unread;

const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;

function namesOf({ reason, names, count }: PassedOverGroup): Unread[] {
  const labels = count > names.length ? [...names, `and ${count - names.length} more`] : names;
  return labels.map((label) => ({ label, reason }));
}

function iconOf(row: NoteRow): string {
  const { state, hasRoom } = row.entry;
  if (!isOwnPass(row)) return 'file';
  if (state !== 'new' || hasRoom) return ICONS[state];
  return row.status.stage === 'held' ? 'lock' : 'organization';
}

class CorpusTree implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly feed: CorpusFeed;
  /** Of the annotator's own notes in progress, by path. */
  private readonly shares = new Map<string, number>();
  private readonly histories: Histories;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly server: Server,
    private grouping: Grouping,
  ) {
    this.histories = new Histories(server, () => this.redrawSoon());
    this.feed = new CorpusFeed(server, () => this.changed.fire(undefined));
  }

  groupBy(grouping: Grouping): void {
    this.grouping = grouping;
    this.changed.fire(undefined);
  }

  forgetShares(): void {
    this.shares.clear();
    this.histories.askAgain();
    this.redrawSoon();
  }

  /** An open note may be showing a colleague's work, or gold. */
  hear({ uri, annotator, state, reviewed, sentences }: NoteSummary): void {
    const { progress } = this.feed;
    const path = vscode.Uri.parse(uri).fsPath;
    const entry = progress?.entries.find((each) => each.path === path);
    if (!entry || annotator !== progress?.annotator) return;
    if (entry.state !== state) this.feed.suspect(dirname(path));
    const first =
      entry.patient === null ? undefined : progress.entries.find(({ patient }) => patient === entry.patient);
    if (first && this.grouping === 'patient') {
      this.histories.askAgain(first.path);
      this.redrawSoon();
    }
    const share = reviewed / Math.max(1, sentences);
    if (this.shares.get(path) === share) return;
    this.shares.set(path, share);
    this.redrawSoon();
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (typeof row === 'object') return 'rows' in row ? [...row.rows] : 'names' in row ? namesOf(row) : [];
    if (!this.feed.progress && !this.feed.failure) await this.feed.look({ folders: [] });
    const { entries = [], passedOver = [] } = this.feed.progress ?? {};
    if (row === 'passedOver') return [...passedOver];
    const groups = groupsOf(entries, this.grouping);
    return passedOver.length > 0 ? [...groups, 'passedOver'] : groups;
  }

  async getTreeItem(row: Row): Promise<vscode.TreeItem> {
    if (row === 'passedOver') {
      const count = (this.feed.progress?.passedOver ?? []).reduce((sum, group) => sum + group.count, 0);
      return { id: row, label: 'Passed over', description: String(count), collapsibleState: Expanded };
    }
    if ('rows' in row)
      return {
        id: row.id,
        label: row.title,
        description: [row.path && this.histories.describe(row.path), row.summary].filter(Boolean).join(' · '),
        contextValue: row.path && 'patient',
        collapsibleState: row.isOpen ? Expanded : Collapsed,
      };
    if ('names' in row)
      return {
        label: row.reason,
        tooltip: row.reason,
        iconPath: new vscode.ThemeIcon('info'),
        collapsibleState: Expanded,
      };
    if ('label' in row) return { label: row.label, tooltip: row.reason };
    const { entry } = row;
    const share = isOwnPass(row) && entry.state === 'inprogress' ? await this.shareOf(entry.path) : undefined;
    return {
      label: entry.label,
      description: describe(row, this.feed.progress?.annotator ?? '', share),
      tooltip: [vscode.workspace.asRelativePath(entry.path), ...describePasses(entry)].join('\n'),
      iconPath: new vscode.ThemeIcon(iconOf(row)),
      contextValue: contextOf(row),
      command: { title: 'Review', command: 'chronolens.reviewEntry', arguments: [row] },
    };
  }

  private async shareOf(path: string): Promise<number> {
    const share = this.shares.get(path) ?? (await this.server.request('chronolens/reviewedShare', { path }));
    this.shares.set(path, share);
    return share;
  }

  private redrawSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.changed.fire(undefined);
    }, 500);
  }
}

function noteOf(row: NoteRow | CorpusEntry): vscode.Uri {
  return vscode.Uri.file('entry' in row ? row.entry.path : row.path);
}

export function registerCorpusView(
  context: vscode.ExtensionContext,
  server: Server,
  notes: Notes,
  reviews: Reviews,
): void {
  const tree = new CorpusTree(server, context.workspaceState.get<Grouping>(GROUPING_KEY, 'state'));
  const { feed } = tree;
  const view = vscode.window.createTreeView('chronolens.corpus', { treeDataProvider: tree });
  const showProblems = (): void => {
    const problems = feed.failure ? [feed.failure] : (feed.progress?.problems ?? []);
    view.description = feed.progress?.entries.at(0)?.pass;
    view.message = withoutLinks(problems.join('\n')) || undefined;
  };
  const thenRun =
    (action: string) =>
    async (row: NoteRow | CorpusEntry): Promise<void> => {
      await notes.open(noteOf(row));
      await vscode.commands.executeCommand(`chronolens.${action}`);
    };

  const nextNote = async (): Promise<void> => {
    const path = activeNote()?.fsPath;
    const next = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Choosing the next note' },
      () => server.request('chronolens/nextNote', { after: path }),
    );
    if (!next) return void vscode.window.showInformationMessage('No other note is left for you to do.');
    const note = vscode.Uri.file(next.path);
    await reviews.turnTo(note);
    if (next.isToAdjudicate) await reviews.act(note, { name: 'adjudicate' });
  };

  const chooseGrouping = async (): Promise<void> => {
    const choices = (Object.keys(GROUPINGS) as Grouping[]).map((grouping) => ({
      label: GROUPINGS[grouping],
      grouping,
    }));
    const chosen = await vscode.window.showQuickPick(choices, { title: 'Group the corpus by' });
    if (!chosen) return;
    tree.groupBy(chosen.grouping);
    await context.workspaceState.update(GROUPING_KEY, chosen.grouping);
  };

  const watcher = vscode.workspace.createFileSystemWatcher('**/*', false, true, false);
  const termsWatcher = vscode.workspace.createFileSystemWatcher('**/terms.csv', true, false, true);
  const onFile = ({ fsPath }: vscode.Uri): void => {
    if (basename(fsPath) === 'terms.csv') tree.forgetShares();
    feed.suspect(dirname(fsPath));
  };
  server.on('chronolens/summary', (summary) => tree.hear(summary));
  feed.setVisible(view.visible);

  context.subscriptions.push(
    view,
    view.onDidChangeVisibility(({ visible }) => feed.setVisible(visible)),
    tree.onDidChangeTreeData(showProblems),
    watcher,
    watcher.onDidCreate(onFile),
    watcher.onDidDelete(onFile),
    termsWatcher,
    termsWatcher.onDidChange(onFile),
    onSettingsChange(() => {
      tree.forgetShares();
      feed.suspect();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => feed.suspect()),
    command('refreshCorpus', () => {
      tree.forgetShares();
      return feed.look({ afresh: true });
    }),
    command('groupCorpus', chooseGrouping),
    command('reviewEntry', (row: NoteRow | CorpusEntry) => {
      const showsGold = ('entry' in row ? row.entry : row).state === 'gold' && !setting('blind');
      return showsGold ? reviews.act(noteOf(row), { name: 'showGold' }) : reviews.open(noteOf(row));
    }),
    command('completeEntry', thenRun('complete')),
    command('reopenEntry', thenRun('reopen')),
    command('nextNote', nextNote),
  );
}
