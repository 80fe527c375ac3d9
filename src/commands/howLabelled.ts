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

/** Keeps the row in focus, since a slow search fills the list while it is being read. */
function fill(picker: vscode.QuickPick<Row>, list: UseList): void {
  const placeOf = (row?: Row): string => JSON.stringify([row?.use?.path, row?.use?.range, row?.use?.isGold]);
  const inFocus = picker.activeItems.at(0);
  picker.placeholder = list.scope;
  picker.items = rowsOf(list);
  if (inFocus) picker.activeItems = picker.items.filter((row) => placeOf(row) === placeOf(inFocus));
}

function warnOf({ warnings }: UseList): void {
  if (warnings.length === 0) return;
  const more = warnings.length > 3 ? ` And ${warnings.length - 3} more.` : '';
  // Notifications are kept in a history, so they never have the words.
  void vscode.window.showWarningMessage(withoutLinks(warnings.slice(0, 3).join(' ') + more));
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

  let open: { words: string; picker: vscode.QuickPick<Row> } | undefined;
  server.on('chronolens/usesSoFar', ({ words, list }) => {
    if (open?.words !== words) return;
    fill(open.picker, list);
    open.picker.show();
  });

  /** Closing the list ends the search. */
  const chooseUse = async (words: string): Promise<ListedUse | undefined> => {
    const [picker, cancel] = [vscode.window.createQuickPick<Row>(), new vscode.CancellationTokenSource()];
    picker.title = withoutIcons(`How “${words.replace(/\s+/g, ' ')}” was labelled`);
    picker.matchOnDescription = picker.matchOnDetail = picker.keepScrollPosition = picker.busy = true;
    // A webview takes the focus back late after the palette, which would close the list.
    picker.ignoreFocusOut = true;
    const chosen = new Promise<ListedUse | undefined>((resolve) => {
      picker.onDidAccept(() => resolve(picker.selectedItems.at(0)?.use));
      picker.onDidHide(() => resolve(undefined));
    });
    open = { words, picker };
    try {
      const whole = server.request('chronolens/search', { words, uri: noteAtHand()?.toString() }, cancel.token);
      const list = await Promise.race([whole, chosen.then(() => undefined)]);
      if (!list) return await chosen;
      warnOf(list);
      if (list.groups.length === 0)
        return void vscode.window.showInformationMessage(`No use of those words was found. ${list.scope}`);
      fill(picker, list);
      picker.busy = false;
      picker.show();
      return await chosen;
    } finally {
      if (open?.picker === picker) open = undefined;
      cancel.cancel();
      picker.dispose();
    }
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
    const use = await chooseUse(words);
    if (!use) return;
    const { path, range, isGold } = use;
    await reviews.act(vscode.Uri.file(path), { name: 'visit', range, annotator: isGold ? 'gold' : undefined });
  };

  context.subscriptions.push(command('howLabelled', howLabelled));
}
