// Adjudicating, and what a project's people tell each other: questions, comments and the guideline.
import * as vscode from 'vscode';
import { existsSync } from 'node:fs';
import { withoutIcons, withoutLinks, type CorpusEntry, type ListedRemark } from '../../server/protocol';
import { requireNote } from '../activeNote';
import type { Reviews } from '../review';
import type { Server } from '../server';
import { command, showError } from './command';

/** A command is run on a file, on a row of the corpus view, or on the note at hand. */
function noteOf(subject: unknown): vscode.Uri {
  if (subject instanceof vscode.Uri && subject.scheme === 'file') return subject;
  const path = (subject as { entry?: CorpusEntry } | undefined)?.entry?.path;
  return path ? vscode.Uri.file(path) : requireNote();
}

/** Where the asker's work is hidden, the question is answered over one's own view of the note. */
function goTo(reviews: Reviews, { path, by, id, offset, key, hidden }: ListedRemark): Promise<void> {
  const range = { start: offset, end: offset };
  return reviews.act(
    vscode.Uri.file(path),
    hidden ? { name: 'answerTo', by, id } : { name: 'visit', annotator: by, key, range },
  );
}

function answersOf({ answers }: ListedRemark): string {
  const said = answers.map(
    ({ by, text, isOutdated }) => `${by} answered${isOutdated ? ' an earlier wording' : ''}${text && `: ${text}`}`,
  );
  return said.join(' · ') || 'No answer yet';
}

async function showRemarks(server: Server, reviews: Reviews): Promise<void> {
  const { remarks, unread } = await server.request('chronolens/remarks', {});
  if (unread.length > 0) void vscode.window.showWarningMessage(withoutLinks(unread.join(' ')));
  if (remarks.length === 0)
    return void vscode.window.showInformationMessage('No question or comment was found. Shift+Q adds one to a note.');
  const rows = remarks.map((remark) => ({
    label: withoutIcons(remark.text || 'A question on a note that is annotated blind'),
    description: withoutIcons(`${remark.by} · ${remark.note} · ${remark.pass}`),
    detail: withoutIcons([remark.words, answersOf(remark)].filter(Boolean).join(' · ')),
    remark,
  }));
  const options = { title: 'Questions and comments', matchOnDescription: true, matchOnDetail: true };
  const chosen = (await vscode.window.showQuickPick(rows, options))?.remark;
  if (chosen) await goTo(reviews, chosen);
}

async function showGuideline(server: Server): Promise<void> {
  const guideline = await server.request('chronolens/guideline', { uri: requireNote().toString() });
  if (!guideline) throw new Error('This project has no guideline. The field "guideline" of chronolens.json names one.');
  if (/^https?:/i.test(guideline)) return void (await vscode.env.openExternal(vscode.Uri.parse(guideline)));
  if (!existsSync(guideline)) throw new Error(`The guideline that chronolens.json names is missing: ${guideline}.`);
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(guideline), vscode.ViewColumn.Beside);
}

export function registerTeam(context: vscode.ExtensionContext, server: Server, reviews: Reviews): void {
  server.on('chronolens/answered', async ({ message, remark }) => {
    if (await vscode.window.showInformationMessage(withoutLinks(message), 'Show the Answer'))
      await goTo(reviews, remark).catch(showError);
  });
  context.subscriptions.push(
    command('adjudicate', (subject?: unknown) => reviews.act(noteOf(subject), { name: 'adjudicate' })),
    command('showRemarks', () => showRemarks(server, reviews)),
    command('guideline', () => showGuideline(server)),
  );
}
