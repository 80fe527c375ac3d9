// Requests that bring notes into a project, and take its work out.
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { isAdjudication } from '../../core/annotation/scheme';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { exportAs } from '../../project/exchange/exportFormats';
import { findColumns } from '../../project/exchange/columns';
import { refuseOwnTable, Stopped } from '../../project/exchange/destination';
import { ownerProblem } from '../../project/exchange/importBrat';
import { importNotes } from '../../project/exchange/importNotes';
import { openTable } from '../../project/exchange/importTable';
import { listTasks } from '../../project/files/listing';
import { rulesNear, rulesProblem, writeRules } from '../../project/files/projectRules';
import type { Workspace } from './workspace';

/** My own first, and then gold. In blind mode, anyone else's would give the answers away. */
async function pickAnnotator(workspace: Workspace, path: string, needsWork: boolean): Promise<string | undefined> {
  const { annotator: me, settings, client } = workspace;
  const files = listTasks([path], settings.pass).tasks.flatMap((task) => task.files);
  const found = files.flatMap(({ annotator, schema }) =>
    annotator === GOLD || !isAdjudication(schema) ? [annotator] : [],
  );
  const names = [...new Set(needsWork ? found : [me, ...found])]
    .filter((name) => (settings.blind ? name === me : name !== MACHINE))
    .sort()
    .sort((a, b) => Number(b === me) - Number(a === me) || Number(b === GOLD) - Number(a === GOLD));
  if (names.length === 0) throw new Refusal('Nothing has been confirmed here yet, and suggestions are not exported.');
  if (names.length === 1) return names[0];
  const choices = names.map((label) => ({ label }));
  return names[(await client.pick('Whose annotations?', choices)) ?? -1];
}

export function serveExchange(workspace: Workspace): void {
  const { client } = workspace;

  client.handle('chronolens/export', async ({ path, out, format = 'anafora', suggestions = false }) => {
    const { encoding, pass, blind } = workspace.settings;
    if (suggestions && blind) throw new Refusal('Blind mode has no suggestions to export.');
    const annotator = await pickAnnotator(workspace, path, !suggestions);
    const suggester = suggestions ? workspace.modelOf(path).suggester : undefined;
    return annotator ? exportAs(format, { path, annotator, out, encoding, pass }, suggester) : null;
  });

  client.handle('chronolens/tableColumns', async ({ path, out }) => {
    refuseOwnTable(path, out);
    const { header } = await openTable(path);
    return { header: header.filter(Boolean), found: findColumns(header, {}) };
  });
  client.handle('chronolens/import', ({ path, out, columns, annotator }, token) => {
    const onProgress = (count: number): void => {
      if (token.isCancellationRequested) throw new Stopped(`The import was stopped after ${plural(count, 'note')}.`);
    };
    return importNotes(path, out, { ...columns, annotator, pass: workspace.settings.pass, onProgress });
  });

  client.handle('chronolens/projectRules', ({ folder }) => rulesNear(folder));
  client.handle('chronolens/checkSetUp', ({ rules = {}, annotator }) => {
    return (annotator ? ownerProblem(annotator) : undefined) ?? rulesProblem(rules) ?? null;
  });
  client.handle('chronolens/writeProjectRules', ({ folder, rules }) => {
    writeRules(folder, rules);
    return null;
  });
}
