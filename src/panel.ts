// Webviews with a strict content security policy. Their scripts get data by message and write it only as text.
import * as vscode from 'vscode';

/** Loads `dist/<name>.js` and `media/<name>.css`. The page asks for its data when it is ready. */
export function loadPage(context: vscode.ExtensionContext, { webview }: vscode.WebviewPanel, name: string): void {
  const folder = (path: string): vscode.Uri => vscode.Uri.joinPath(context.extensionUri, path);
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder('dist'), folder('media')] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}; base-uri 'none'; form-action 'none'">
<link rel="stylesheet" href="${webview.asWebviewUri(folder(`media/${name}.css`)).toString()}">
</head>
<body><main></main><script src="${webview.asWebviewUri(folder(`dist/${name}.js`)).toString()}"></script></body>
</html>`;
}

/** The active editor keeps the keys. */
export function createPanel(
  context: vscode.ExtensionContext,
  name: string,
  title: string,
  viewColumn: vscode.ViewColumn = vscode.ViewColumn.Beside,
): vscode.WebviewPanel {
  const panel = vscode.window.createWebviewPanel(`chronolens.${name}`, title, { viewColumn, preserveFocus: true });
  loadPage(context, panel, name);
  return panel;
}
