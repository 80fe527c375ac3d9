// The status bar: the item in focus, the note's progress, the model with its device, and what it has learned live.
import * as vscode from 'vscode';
import { plural } from '../server/core/base/plural';
import { withoutIcons, type LearningState, type ModelState, type NoteSummary } from '../server/protocol';
import { activeNote, onActiveNoteChange } from './activeNote';
import { activeNoteEditor, isReview } from './documents';
import type { Server } from './server';
import { onSettingsChange, setting } from './settings';

function describeModel(model: ModelState | undefined): [text: string, tooltip: string] {
  if (setting('blind'))
    return [
      '$(eye-closed) Blind mode',
      'Suggestions are hidden. The Blind box in the header of a note shows them again.',
    ];
  if (!model) return ['$(circle-large-outline) Model idle', 'The model loads when a note needs suggestions.'];
  if (model.state === 'loading') return ['$(loading~spin) Loading model', 'Annotating by hand works meanwhile.'];
  if (model.state === 'failed') return ['$(error) No model', model.message ?? ''];
  return [
    `$(sparkle) ${withoutIcons(model.name ?? '')} · ${model.device?.toUpperCase()}`,
    `Suggestions are made on this machine${model.message ? `. It uses ${model.device === 'gpu' ? 'fp32' : 'the CPU'} because ${model.message}` : ''}.`,
  ];
}

function describeLearning(state: LearningState | undefined): [text: string, tooltip: string] {
  if (!setting('liveLearning') && !setting('blind')) return ['$(mortar-board) Off', 'Live learning is off.'];
  if (!state) return ['', ''];
  if ('problem' in state) return ['$(warning) Not learning', state.problem];
  const { sentences, notes, offered, kept } = state;
  if (sentences === 0) return ['$(mortar-board) 0', 'Suggestions will follow each sentence that you review.'];
  const learned = `Learned from ${plural(sentences, 'reviewed sentence')} of ${plural(notes, 'note')}.`;
  if (offered === 0) return [`$(mortar-board) ${sentences}`, learned];
  return [
    `$(mortar-board) ${sentences} · ${Math.round((100 * kept) / offered)}% kept`,
    `${learned} In recent notes you kept ${kept} of ${offered} suggested entities and links.`,
  ];
}

function describeNote({ state, annotator, reviewed, sentences, pending, lock, waiting }: NoteSummary): string {
  if (lock)
    return `$(lock) ${state === 'completed' ? 'Completed' : 'Read-only'}${annotator ? ` · ${withoutIcons(annotator)}` : ''}`;
  return `$(checklist) ${reviewed}/${sentences} reviewed${waiting ? '' : ` · ${pending} to decide`}`;
}

export function registerStatus(context: vscode.ExtensionContext, server: Server): void {
  const create = (
    id: string,
    name: string,
    alignment: vscode.StatusBarAlignment,
    priority: number,
  ): vscode.StatusBarItem => {
    const item = vscode.window.createStatusBarItem(id, alignment, priority);
    item.name = `Chronolens ${name}`;
    context.subscriptions.push(item);
    return item;
  };
  const progressItem = create('progress', 'Progress', vscode.StatusBarAlignment.Left, 2);
  const focusItem = create('focus', 'Focus', vscode.StatusBarAlignment.Left, 1);
  const modelItem = create('model', 'Model', vscode.StatusBarAlignment.Right, 200);
  const learningItem = create('learning', 'Live Learning', vscode.StatusBarAlignment.Right, 199);
  learningItem.command = 'chronolens.liveLearning';
  const summaries = new Map<string, NoteSummary>();
  const titles = new Map<string, string>();
  const models = new Map<string, ModelState>();

  const draw = (): void => {
    const uri = activeNoteEditor()?.document.uri;
    const summary = summaries.get(activeNote()?.toString() ?? '');
    const model = summary && models.get(summary.model);
    const inReview = uri !== undefined && isReview(uri);
    [modelItem.text, modelItem.tooltip] = describeModel(model);
    modelItem.backgroundColor =
      model?.state === 'failed' ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
    modelItem.command = 'chronolens.models';
    [learningItem.text, learningItem.tooltip] = describeLearning(summary?.learning);
    progressItem.text = summary ? describeNote(summary) : '';
    progressItem.tooltip =
      summary?.lock ?? summary?.failure ?? (uri && !inReview ? 'Open the review view' : 'Show the keys (?)');
    progressItem.command = uri && !inReview ? 'chronolens.review' : 'chronolens.showKeys';
    focusItem.text = withoutIcons((inReview && titles.get(uri.toString())) || '');
    for (const item of [progressItem, focusItem, modelItem, learningItem])
      item[summary && item.text ? 'show' : 'hide']();
  };
  server.on('chronolens/summary', (summary) => summaries.set(summary.uri, summary) && draw());
  server.on('chronolens/focus', ({ uri, title }) => titles.set(uri, title) && draw());
  server.on('chronolens/model', (state) => models.set(state.folder, state) && draw());
  context.subscriptions.push(onActiveNoteChange(draw), onSettingsChange(draw));
}
