import type * as vscode from 'vscode';
import { registerActions } from './actions';
import { registerCorpusView } from './corpusView';
import { registerDecorations } from './decorations';
import { registerExample } from './example';
import { Notes } from './notes';
import { registerPrompts } from './prompts';
import { registerQuickFix } from './quickFix';
import { registerReports } from './reports';
import { registerRetraining } from './retraining';
import { registerReview } from './review';
import { registerScrolling } from './scrolling';
import { Server } from './server';
import { registerStatus } from './status';
import { registerTimeline } from './timeline';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  registerPrompts(server);
  registerQuickFix(context);
  for (const register of [
    registerDecorations,
    registerReview,
    registerActions,
    registerScrolling,
    registerStatus,
    registerTimeline,
    registerReports,
    registerRetraining,
  ]) {
    register(context, server);
  }
  const notes = new Notes(context, server);
  registerCorpusView(context, server, notes);
  registerExample(context, notes);
}

export function deactivate(): Promise<void> | undefined {
  return server?.dispose();
}
