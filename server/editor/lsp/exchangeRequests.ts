// Requests that bring notes into a project, and take its work out.
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { isAdjudication } from '../../core/annotation/scheme';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { Stopped } from '../../project/exchange/destination';
import { exportProject } from '../../project/exchange/exportProject';
import { EXPORT_FORMATS, importNotes } from '../../project/exchange/formats';
import { checkTable, rulesNear, setUpProblem, writeRules, writeTerms } from '../../project/exchange/setUp';
import { Project } from '../../project/project';
import type { Workspace } from './workspace';

/** My own first, and then gold. Nobody is offered whose work is all hidden from me. */
async function pickAnnotator(
  { viewer, client }: Workspace,
  project: Project,
  needsWork: boolean,
): Promise<string | undefined> {
  const me = viewer.name;
  const found = project.tasks.flatMap((task) =>
    task.files
      .filter((file) => file.annotator !== MACHINE && (file.annotator === GOLD || !isAdjudication(file.schema)))
      .filter((file) => project.maySee(viewer, task, 'work', file))
      .map(({ annotator }) => annotator),
  );
  const names = [...new Set(needsWork ? found : [me, ...found])]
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
    const { viewer, settings } = workspace;
    if (suggestions && viewer.isBlind) throw new Refusal('Blind mode has no suggestions to export.');
    const project = Project.open([path], settings);
    const annotator = await pickAnnotator(workspace, project, !suggestions);
    const suggester = suggestions ? workspace.modelOf(path).suggester : undefined;
    return annotator ? exportProject(project, { format, annotator, out, suggester, viewer, quotes: true }) : null;
  });
  client.handle('chronolens/exportFormats', () => EXPORT_FORMATS);

  client.handle('chronolens/tableColumns', ({ path, out, options = {} }) => checkTable(path, out, options));
  client.handle('chronolens/import', ({ path, out, options, annotator }, token) => {
    const onProgress = (count: number): void => {
      if (token.isCancellationRequested) throw new Stopped(`The import was stopped after ${plural(count, 'note')}.`);
    };
    return importNotes(path, out, { ...options, annotator, pass: workspace.settings.pass, onProgress });
  });

  client.handle('chronolens/projectRules', ({ folder }) => rulesNear(folder));
  client.handle('chronolens/checkSetUp', ({ rules = {}, annotator }) => setUpProblem(rules, annotator) ?? null);
  client.handle('chronolens/writeTerms', ({ folder, from }) => writeTerms(folder, from));
  client.handle('chronolens/writeProjectRules', ({ folder, rules }) => {
    writeRules(folder, rules);
    return null;
  });
}
