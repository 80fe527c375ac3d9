// "Set Up Project": asks where the notes are and what the project's rules are, and then has the server write both.
import * as vscode from 'vscode';
import {
  withoutIcons,
  withoutLinks,
  type Columns,
  type ImportQuestion,
  type ProjectRules,
  type Requests,
  type TableOptions,
} from '../../server/protocol';
import { folderAtHand } from '../activeNote';
import { command, showError } from './command';
import { showOutcome } from './reports';
import type { Server } from '../server';

const TITLE = 'Set Up Project';
const TABLES = ['csv', 'tsv', 'xlsx', 'jsonl', 'ndjson'];
const MOST_TABLES = 20;

type Source = Omit<Requests['chronolens/import'][0], 'out'>;
type Row<T> = vscode.QuickPickItem & { value: T };

/** Escape ends the command at any question, and nothing has been written by then. */
class Dismissed extends Error {}

function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new Dismissed();
  return answer;
}

async function pick<T>(question: string, rows: readonly Row<T>[]): Promise<T> {
  const options = { title: `${TITLE}: ${question}`, ignoreFocusOut: true };
  return answered(await vscode.window.showQuickPick(rows, options)).value;
}

/** The row that Enter takes. */
function withFirst<T>(value: T, rows: readonly Row<T>[]): Row<T>[] {
  return rows.toSorted((a, b) => Number(b.value === value) - Number(a.value === value));
}

function choose({ title, answers }: ImportQuestion): Promise<TableOptions> {
  return pick(
    title,
    answers.map(({ label, options }) => ({ label: withoutIcons(label), value: options })),
  );
}

class Interview {
  constructor(
    private readonly server: Server,
    private readonly folder: vscode.Uri,
  ) {}

  async source(): Promise<Source | undefined> {
    const pattern = new vscode.RelativePattern(this.folder, `*.{${TABLES.join()}}`);
    const near = (await vscode.workspace.findFiles(pattern, '*.decisions.jsonl', MOST_TABLES)).sort();
    const tables = near.filter(({ path }) => !/\/(notes|terms)\.csv$/.test(path));
    const choice = await pick<vscode.Uri | 'table' | 'documents' | 'brat' | 'none'>('Where are the notes?', [
      ...tables.map((value) => ({ label: withoutIcons(vscode.workspace.asRelativePath(value, false)), value })),
      { label: 'In a table…', description: 'CSV, TSV, Excel, JSON Lines or FHIR', value: 'table' },
      { label: 'In a folder of HTML or RTF files…', description: 'With a note in each', value: 'documents' },
      { label: 'In a brat folder…', description: 'With its annotations', value: 'brat' },
      { label: 'Here already', description: "Only set the project's rules", value: 'none' },
    ]);
    if (choice === 'none') return undefined;
    const { fsPath: path } = typeof choice === 'string' ? await this.browse(choice !== 'table') : choice;
    const { options, hasLabels } = choice === 'brat' ? { options: {}, hasLabels: true } : await this.table(path);
    if (!hasLabels) return { path, options };
    const annotator = await this.input(
      'Whose labels are they?',
      "An annotator's name, or gold. Left empty, they are suggestions for everyone.",
      '',
      (name) => ({ annotator: name }),
    );
    return { path, options, annotator: annotator || undefined };
  }

  async rules(present: ProjectRules): Promise<ProjectRules> {
    const dateOrder = await pick(
      'How is 3/4/2019 read?',
      withFirst(present.dateOrder, [
        { label: 'Month first', description: 'March 4', value: 'month-first' as const },
        { label: 'Day first', description: '3 April', value: 'day-first' as const },
      ]),
    );
    const patientPattern = await this.input(
      "Which part of a note's name is its patient?",
      'Only for notes whose patient is in no table: a regular expression with a group, such as ^(\\d+)_. It may stay empty.',
      present.patientPattern ?? '',
      (pattern) => ({ rules: { patientPattern: pattern || undefined } }),
    );
    const doubleShare = await this.share('What share of the patients gets two annotators?', present.doubleShare);
    const blindShare = await this.share('What share of those is annotated without suggestions?', present.blindShare);
    const testShare = await this.share('What share of the patients may no model learn from?', present.testShare);
    const guideline = await this.input(
      'Where is the guideline?',
      'A file or a web address. It may stay empty.',
      present.guideline ?? '',
      () => ({}),
    );
    const typed = { patientPattern: patientPattern || undefined, guideline: guideline || undefined };
    return { ...present, ...typed, dateOrder, doubleShare, blindShare, testShare };
  }

  /** Undefined for no change. A file that is not named is the example. */
  async terms(): Promise<{ from?: string } | undefined> {
    const hasTerms =
      (await vscode.workspace.findFiles(new vscode.RelativePattern(this.folder, 'terms.csv'))).length > 0;
    const choice = await pick("Which terms make a patient's history?", [
      hasTerms
        ? { label: 'Those in terms.csv', value: 'same' }
        : { label: 'None for now', description: 'Only annotate', value: 'same' },
      {
        label: 'Cancer treatments',
        description: 'A model-written example, for you to check and edit',
        value: 'example',
      },
      { label: 'Those in a file…', description: 'A list, or a table of terms and concepts', value: 'file' },
    ]);
    if (choice === 'same') return undefined;
    return { from: choice === 'file' ? (await this.browse(false)).fsPath : undefined };
  }

  private async browse(isFolder: boolean): Promise<vscode.Uri> {
    const chosen = await vscode.window.showOpenDialog({
      title: `${TITLE}: ${isFolder ? 'The folder' : 'The table'}`,
      defaultUri: this.folder,
      canSelectFiles: !isFolder,
      canSelectFolders: isFolder,
    });
    return answered(chosen?.[0]);
  }

  /** Asks whatever the command line would refuse the table for, and for its columns. */
  private async table(
    path: string,
    options: TableOptions = {},
  ): Promise<{ options: TableOptions; hasLabels?: boolean }> {
    const { question, header, found, hasLabels } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Reading the table' },
      () => this.server.request('chronolens/tableColumns', { path, out: this.folder.fsPath, options }),
    );
    if (question) return this.table(path, { ...options, ...(await choose(question)) });
    if (header.length > 0) return this.table(path, { ...options, ...(await this.columns(header, found)) });
    return { options, hasLabels };
  }

  private async columns(header: readonly string[], found: Columns): Promise<Columns> {
    const columns: Columns = {};
    const ask = async (role: keyof Columns, what: string, without?: string): Promise<void> => {
      const free = header.filter((name) => !Object.values(columns).includes(name) || name === columns.id);
      const rows = [
        ...free.map((name) => ({ label: withoutIcons(name), value: name })),
        ...(without ? [{ label: 'None', description: without, value: '' }] : []),
      ];
      columns[role] = await pick(`Which column has ${what}?`, withFirst(found[role] ?? '', rows));
    };
    await ask('text', "the note's text");
    await ask('id', "the note's id", 'Name the notes by their text, patient and date');
    await ask('patient', 'the patient', "Go by the note's name. Failing that, each note stands alone.");
    await ask('date', "the note's date", "Go by the note's own header");
    if (found.line) await ask('line', "the number of a note's part", 'Each row is a whole note');
    return columns;
  }

  private async share(question: string, present: number): Promise<number> {
    const percentOf = (typed: string): number =>
      Number(/^\s*(\d+(?:[.,]\d+)?)\s*%?\s*$/.exec(typed)?.[1].replace(',', '.'));
    const answer = await vscode.window.showInputBox({
      title: `${TITLE}: ${question}`,
      prompt: 'In percent, from 0% to 100%.',
      value: `${Number((100 * present).toPrecision(12))}%`,
      ignoreFocusOut: true,
      validateInput: (typed) => {
        if (!(percentOf(typed) <= 100)) return 'Give a percentage from 0% to 100%.';
        // chronolens.json writes a fifth as 0.2.
        const couldBeFraction = percentOf(typed) > 0 && percentOf(typed) <= 1 && !typed.includes('%');
        return couldBeFraction ? 'Add the percent sign: a fifth is 20%, and all is 100%.' : undefined;
      },
    });
    return Number((percentOf(answered(answer)) / 100).toPrecision(12));
  }

  private async input(
    question: string,
    prompt: string,
    value: string,
    toCheck: (typed: string) => Requests['chronolens/checkSetUp'][0],
  ): Promise<string> {
    const answer = await vscode.window.showInputBox({
      title: `${TITLE}: ${question}`,
      prompt,
      value,
      ignoreFocusOut: true,
      validateInput: async (typed) => {
        const problem = await this.server.request('chronolens/checkSetUp', toCheck(typed.trim()));
        return problem && withoutLinks(problem);
      },
    });
    return answered(answer).trim();
  }
}

/** Where an answer would let more notes in, it asks once and imports again. Escape leaves those notes out. */
async function importNotes(
  server: Server,
  source: Source,
  out: string,
  token: vscode.CancellationToken,
  asked: string[] = [],
): Promise<Requests['chronolens/import'][1]> {
  const result = await server.request('chronolens/import', { ...source, out }, token);
  for (const question of result.questions) {
    if (asked.includes(question.title)) continue;
    asked.push(question.title);
    try {
      const answer = await choose(question);
      const options = { ...source.options, ...answer };
      // Rows that are now joined may raise the question of what stands between them.
      const check = answer.line
        ? await server.request('chronolens/tableColumns', { ...source, out, options })
        : undefined;
      if (check?.question) Object.assign(options, await choose(check.question));
      return await importNotes(server, { ...source, options }, out, token, asked);
    } catch (error) {
      if (!(error instanceof Dismissed)) throw error;
    }
  }
  return result;
}

async function setUp(server: Server, folder: vscode.Uri): Promise<void> {
  const out = folder.fsPath;
  const present = await server.request('chronolens/projectRules', { folder: out });
  const interview = new Interview(server, folder);
  const source = await interview.source();
  const [rules, terms] = [await interview.rules(present), await interview.terms()];
  // The rules come first, since the table's dates are read by them.
  await server.request('chronolens/writeProjectRules', { folder: out, rules });
  if (terms) await server.request('chronolens/writeTerms', { folder: out, ...terms }).catch(showError);
  // One notification serves all tries: after three in quick succession, VS Code would not show the outcome.
  const progress = { location: vscode.ProgressLocation.Notification, title: 'Importing the notes', cancellable: true };
  const result =
    source && (await vscode.window.withProgress(progress, (_, token) => importNotes(server, source, out, token)));
  await vscode.commands.executeCommand('chronolens.refreshCorpus');
  await vscode.commands.executeCommand('chronolens.corpus.focus');
  const message = `${result ? `${result.summary} ` : ''}The project's rules are in chronolens.json.`;
  void showOutcome(TITLE, message, result ?? { failures: [], warnings: [] });
}

async function chooseTerms(server: Server, folder: vscode.Uri): Promise<void> {
  const terms = await new Interview(server, folder).terms();
  if (terms) await server.request('chronolens/writeTerms', { folder: folder.fsPath, ...terms });
}

export function registerSetUp(context: vscode.ExtensionContext, server: Server): void {
  const asking = (run: typeof setUp) => async (): Promise<void> => {
    const folder = await folderAtHand();
    try {
      if (folder) await run(server, folder);
    } catch (error) {
      if (!(error instanceof Dismissed)) throw error;
    }
  };
  context.subscriptions.push(command('setUpProject', asking(setUp)), command('chooseTerms', asking(chooseTerms)));
}
