// Marks entities, reviewed sentences and the focus. Suggested and confirmed differ in line style, not only in colour.
import * as vscode from 'vscode';
import type { NoteFocus, NoteMarks, TextRange } from '../../server/protocol';
import { editorsOf, isReview, toRange } from '../documents';
import type { Server } from '../server';

const colour = (id: string): vscode.ThemeColor => new vscode.ThemeColor(`chronolens.${id}`);

function entityStyle(kind: 'event' | 'time', confirmed: boolean): vscode.DecorationRenderOptions {
  return {
    borderColor: colour(kind),
    borderStyle: confirmed ? 'solid' : 'dotted',
    borderWidth: '0 0 2px 0',
    backgroundColor: confirmed ? colour(`${kind}Background`) : undefined,
    fontStyle: kind === 'time' ? 'italic' : undefined,
  };
}

export function registerDecorations(context: vscode.ExtensionContext, server: Server): void {
  const create = (options: vscode.DecorationRenderOptions): vscode.TextEditorDecorationType => {
    const type = vscode.window.createTextEditorDecorationType({
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
      ...options,
    });
    context.subscriptions.push(type);
    return type;
  };
  const entityTypes = (['event', 'time'] as const).flatMap((kind) =>
    [true, false].map((confirmed) => ({ kind, confirmed, type: create(entityStyle(kind, confirmed)) })),
  );
  const reviewed = create({
    gutterIconPath: context.asAbsolutePath('media/reviewed.svg'),
    gutterIconSize: '70%',
    overviewRulerColor: new vscode.ThemeColor('charts.green'),
  });
  const sentence = create({
    isWholeLine: true,
    backgroundColor: colour('sentenceBackground'),
  });
  // Light themes draw hints too faint to read. A colour over the text reaches its hints, and those of no other language.
  const ink = create({
    light: { color: new vscode.ThemeColor('editor.foreground') },
    rangeBehavior: vscode.DecorationRangeBehavior.OpenOpen,
  });
  const end = (style: string): vscode.TextEditorDecorationType =>
    create({
      outline: `2px ${style}`,
      outlineColor: colour('focus'),
      backgroundColor: colour('focusBackground'),
      borderRadius: '2px',
    });
  const [source, target] = [end('dashed'), end('solid')];

  const marks = new Map<string, NoteMarks>();
  const foci = new Map<string, NoteFocus>();
  const set = (
    editor: vscode.TextEditor,
    type: vscode.TextEditorDecorationType,
    ranges: readonly TextRange[] = [],
  ): void => editor.setDecorations(type, ranges.map(toRange));

  const drawMarks = (editor: vscode.TextEditor): void => {
    const found = marks.get(editor.document.uri.toString());
    for (const { kind, confirmed, type } of entityTypes) {
      set(
        editor,
        type,
        found?.entities.filter((mark) => mark.kind === kind && mark.confirmed === confirmed).map(({ range }) => range),
      );
    }
    editor.setDecorations(ink, found ? [new vscode.Range(0, 0, editor.document.lineCount, 0)] : []);
    set(
      editor,
      reviewed,
      found?.reviewed.map(({ start }) => ({ start, end: start })),
    );
  };
  const drawFocus = (editor: vscode.TextEditor): void => {
    const found = isReview(editor.document.uri) ? foci.get(editor.document.uri.toString()) : undefined;
    set(editor, sentence, found?.sentence && [found.sentence]);
    set(editor, source, found?.source);
    set(editor, target, found?.target);
  };

  server.on('chronolens/marks', (update) => {
    marks.set(update.uri, update);
    editorsOf(update.uri).forEach(drawMarks);
  });
  server.on('chronolens/focus', (update) => {
    foci.set(update.uri, update);
    editorsOf(update.uri).forEach(drawFocus);
  });
  context.subscriptions.push(
    vscode.window.onDidChangeVisibleTextEditors((editors) =>
      editors.forEach((editor) => [drawMarks, drawFocus].forEach((draw) => draw(editor))),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      [marks, foci].forEach((map) => map.delete(uri.toString()));
      editorsOf(uri.toString()).forEach(drawMarks);
    }),
  );
}
