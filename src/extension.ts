import type * as vscode from 'vscode';
import { registerActiveNote } from './activeNote';
import { ArcPanels } from './arcs/panels';
import { registerActions } from './commands/actions';
import { registerAgreement } from './commands/agreement';
import { registerExample } from './commands/example';
import { registerHowLabelled } from './commands/howLabelled';
import { registerLargeModel } from './commands/largeModel';
import { registerLearning } from './commands/learning';
import { registerReports } from './commands/reports';
import { registerRetraining } from './commands/retraining';
import { registerSetUp } from './commands/setUp';
import { registerTeam } from './commands/team';
import { registerTimeline } from './commands/timeline';
import { registerCorpusView } from './corpus/view';
import { registerHistory } from './history/panel';
import { Notes } from './notes';
import { Prompts } from './prompts';
import { Reviews } from './review';
import { Server } from './server';
import { registerSettings } from './settings';
import { registerStatus } from './status';
import { registerDecorations } from './text/decorations';
import { registerEncoding } from './text/encoding';
import { registerLensRoom } from './text/lensRoom';
import { registerScrolling } from './text/scrolling';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  registerSettings(context);
  server = new Server(context);
  registerActiveNote(context);
  registerLensRoom(context);
  for (const register of [
    registerDecorations,
    registerEncoding,
    registerScrolling,
    registerStatus,
    registerReports,
    registerSetUp,
    registerRetraining,
    registerLargeModel,
    registerLearning,
  ]) {
    register(context, server);
  }
  const arcs = new ArcPanels(context, server);
  registerActions(context, server, arcs, new Prompts(server));
  const notes = new Notes(context, server);
  const reviews = new Reviews(context, server, notes, arcs);
  registerTimeline(context, server, reviews);
  registerHistory(context, server, reviews);
  registerAgreement(context, server, reviews);
  registerCorpusView(context, server, notes, reviews);
  registerTeam(context, server, reviews);
  registerHowLabelled(context, server, arcs, reviews);
  registerExample(context, notes, reviews);
}

export function deactivate(): Promise<void> | undefined {
  return server?.dispose();
}
