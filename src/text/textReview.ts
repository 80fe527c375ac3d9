// The text review view, for screen readers: a read-only document in which single keys are free.
import * as vscode from 'vscode';
import { REVIEW_SCHEME } from '../../server/protocol';
import { isReview, reviewUriOf } from '../documents';
import type { Server } from '../server';

const OPEN_REVIEWS = 'openReviews';

interface ReviewTab {
  readonly uri: string;
  readonly column: vscode.ViewColumn;
  readonly background?: boolean;
}

function textReviewTabs(): ReviewTab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs, viewColumn }) =>
    tabs.flatMap(({ input, isActive }) =>
      input instanceof vscode.TabInputText && isReview(input.uri)
        ? [{ uri: input.uri.toString(), column: viewColumn, background: !isActive }]
        : [],
    ),
  );
}

export function serveTextReviews(context: vscode.ExtensionContext, server: Server): void {
  const textChanged = new vscode.EventEmitter<vscode.Uri>();
  const textVersions = new Map<string, number>();
  server.on('chronolens/summary', ({ uri, textVersion }) => {
    if ((textVersions.get(uri) ?? textVersion) !== textVersion) textChanged.fire(reviewUriOf(vscode.Uri.parse(uri)));
    textVersions.set(uri, textVersion);
  });
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(REVIEW_SCHEME, {
      onDidChange: textChanged.event,
      provideTextDocumentContent: async (uri) => {
        await server.start();
        await server.sendEncoding(uri);
        return server.request('chronolens/reviewText', { uri: uri.toString() });
      },
    }),
    vscode.window.tabGroups.onDidChangeTabs(() => context.workspaceState.update(OPEN_REVIEWS, textReviewTabs())),
  );

  // VS Code does not bring such documents back after a reload.
  for (const { uri, column, background } of context.workspaceState.get<ReviewTab[]>(OPEN_REVIEWS, [])) {
    const options = { viewColumn: column, preview: false, background };
    void vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uri), options);
  }
}
