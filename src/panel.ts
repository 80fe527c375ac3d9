// Webviews with a strict content security policy. Their scripts get data by message and write it only as text.
import * as vscode from 'vscode';

/** Loads `dist/<name>.js` and `media/<name>.css`. The page posts `ready` when it wants its data. */
export function createPanel(context: vscode.ExtensionContext, name: string, title: string): vscode.WebviewPanel {
  const folder = (path: string): vscode.Uri => vscode.Uri.joinPath(context.extensionUri, path);
  const panel = vscode.window.createWebviewPanel(
    `chronolens.${name}`,
    title,
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, enableForms: false, localResourceRoots: [folder('dist'), folder('media')] },
  );
  const { webview } = panel;
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}; base-uri 'none'; form-action 'none'">
<link rel="stylesheet" href="${webview.asWebviewUri(folder(`media/${name}.css`)).toString()}">
</head>
<body><main></main><script src="${webview.asWebviewUri(folder(`dist/${name}.js`)).toString()}"></script></body>
</html>`;
  return panel;
}
