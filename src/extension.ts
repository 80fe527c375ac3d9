import type * as vscode from 'vscode';
import { registerActions } from './commands/actions';
import { registerActiveNote } from './activeNote';
import { registerAgreement } from './commands/agreement';
import { ArcPanels } from './arcs/panels';
import { registerCorpusView } from './corpus/view';
import { registerDecorations } from './text/decorations';
import { registerExample } from './commands/example';
import { registerHowLabelled } from './commands/howLabelled';
import { registerLearning } from './commands/learning';
import { registerLensRoom } from './text/lensRoom';
import { Notes } from './notes';
import { Prompts } from './prompts';
import { registerReports } from './commands/reports';
import { registerRetraining } from './commands/retraining';
import { Reviews } from './review';
import { registerScrolling } from './text/scrolling';
import { Server } from './server';
import { registerSetUp } from './commands/setUp';
import { registerStatus } from './status';
import { registerTeam } from './commands/team';
import { registerTimeline } from './commands/timeline';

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
