import type * as vscode from 'vscode';
import { registerActions } from './actions';
import { registerActiveNote } from './activeNote';
import { registerAgreement } from './agreement';
import { ArcPanels } from './arcPanels';
import { registerCorpusView } from './corpusView';
import { registerDecorations } from './decorations';
import { registerExample } from './example';
import { registerHowLabelled } from './howLabelled';
import { registerLearning } from './learning';
import { registerLensRoom } from './lensRoom';
import { Notes } from './notes';
import { Prompts } from './prompts';
import { registerReports } from './reports';
import { registerRetraining } from './retraining';
import { Reviews } from './review';
import { registerScrolling } from './scrolling';
import { Server } from './server';
import { registerSetUp } from './setUp';
import { registerStatus } from './status';
import { registerTeam } from './team';
import { registerTimeline } from './timeline';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  registerActiveNote(context);
  registerLensRoom(context);
  for (const register of [
    registerDecorations,
    registerScrolling,
    registerStatus,
    registerReports,
    registerSetUp,
    registerRetraining,
    registerLearning,
  ]) {
    register(context, server);
  }
  const arcs = new ArcPanels(context, server);
  registerActions(context, server, arcs, new Prompts(server));
  const notes = new Notes(context, server);
  const reviews = new Reviews(context, server, notes, arcs);
  registerTimeline(context, server, reviews);
  registerAgreement(context, server, reviews);
  registerCorpusView(context, server, notes, reviews);
  registerTeam(context, server, reviews);
  registerHowLabelled(context, server, arcs, reviews);
  registerExample(context, notes, reviews);
}

export function deactivate(): Promise<void> | undefined {
  return server?.dispose();
}
