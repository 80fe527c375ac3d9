// "How Was This Labelled?": lists the uses of some words, and opens the one that is chosen.
import * as vscode from 'vscode';
import { plural } from '../../server/core/base/plural';
import { withoutIcons, withoutLinks, type ListedUse, type UseList } from '../../server/protocol';
import { noteAtHand } from '../activeNote';
import type { ArcPanels } from '../arcs/panels';
import { command } from './command';
import { isReview } from '../documents';
import type { Reviews } from '../review';
import type { Server } from '../server';

type Row = vscode.QuickPickItem & { readonly use?: ListedUse };

function rowsOf({ groups }: UseList): Row[] {
  return groups.flatMap(({ label, count, uses }): Row[] => [
    {
      kind: vscode.QuickPickItemKind.Separator,
      label: uses.length < count ? `the first ${uses.length} of ${count} uses` : plural(count, 'use'),
    },
    ...uses.map((use) => ({
      label: withoutIcons(label),
      description: withoutIcons(
        [`${use.isGold ? 'gold' : 'mine'}, ${use.note}`, use.details].filter(Boolean).join(' · '),
      ),
      detail: withoutIcons(use.context),
      use,
    })),
  ]);
}

export function registerHowLabelled(
  context: vscode.ExtensionContext,
  server: Server,
  arcs: ArcPanels,
  reviews: Reviews,
): void {
  const inFocus = async (note: vscode.Uri): Promise<string | undefined> =>
    (await server.request('chronolens/wordsInFocus', { uri: note.toString() })) ?? undefined;

  const wordsAtHand = async (): Promise<string | undefined> => {
    const panel = arcs.active;
    if (panel) {
      await panel.order({ action: { name: 'tellPlace' } });
      return inFocus(panel.note);
    }
    if (!vscode.window.activeTextEditor) return undefined;
    const { document, selection } = vscode.window.activeTextEditor;
    if (!selection.isEmpty) return document.getText(selection);
    const word = document.getWordRangeAtPosition(selection.active, /[\p{L}\p{M}\p{N}]+/u);
    return (isReview(document.uri) ? await inFocus(document.uri) : undefined) ?? (word && document.getText(word));
  };

  const howLabelled = async (): Promise<void> => {
    const words =
      (await wordsAtHand())?.trim() ||
      (await vscode.window.showInputBox({
        title: 'How Was This Labelled?',
        prompt: 'The words to look for',
        ignoreFocusOut: true,
      }));
    if (!words) return;
    const list = await vscode.window.withProgress(
      {
        location: vscode.ProgressLocation.Notification,
        title: 'Looking through your work and gold',
        cancellable: true,
      },
      (_, token) => server.request('chronolens/search', { words, uri: noteAtHand()?.toString() }, token),
    );
    if (!list) return;
    // Notifications are kept in a history, so they never have the words.
    if (list.warnings.length > 0)
      void vscode.window.showWarningMessage(
        withoutLinks(
          list.warnings.slice(0, 3).join(' ') +
            (list.warnings.length > 3 ? ` And ${list.warnings.length - 3} more.` : ''),
        ),
      );
    if (list.groups.length === 0)
      return void vscode.window.showInformationMessage(`No use of those words was found. ${list.scope}`);
    const chosen = await vscode.window.showQuickPick(rowsOf(list), {
      title: withoutIcons(`How “${words.replace(/\s+/g, ' ')}” was labelled`),
      placeHolder: list.scope,
      matchOnDescription: true,
      matchOnDetail: true,
      // A webview takes the focus back late after the palette, which would close the list.
      ignoreFocusOut: true,
    });
    if (!chosen?.use) return;
    const { path, range, isGold } = chosen.use;
    await reviews.act(vscode.Uri.file(path), { name: 'visit', range, annotator: isGold ? 'gold' : undefined });
  };

  context.subscriptions.push(command('howLabelled', howLabelled));
}
