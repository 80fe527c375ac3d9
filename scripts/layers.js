// The ESLint rule that keeps imports running one way. docs/architecture.md has the same map.
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const inside = (part, folders) => folders.split(' ').map((folder) => `server/${part}/${folder}/`);

/** A file may import from its own layer and those before it. It belongs to the longest of these that starts its path. */
const LAYERS = [
  ...inside('core', 'base text annotation scoring adjudication time editing timeline history anafora brat'),
  'server/storage/',
  ...inside('model', 'graph checkpoints network live runtime training'),
  ...inside('project', 'files work'),
  'server/project/',
  ...inside('project', 'models suggestions progress team agreement search patient tables exchange learning retraining'),
  'server/editor/session/',
  ...inside('editor', 'review lsp'),
  'server/cli/',
];

/** Imports that only some files may make. */
const RESTRICTED = [
  {
    target: /^server\/project\/files\/(listing|notesTable|notesDraft|projectRules)$/,
    importers: /^server\/(project\/|protocol)/,
    message: 'Only project/ lists notes or reads the rules. Ask a Project.',
  },
  {
    target: /^server\/(protocol|actions)$/,
    importers: /^(src\/|server\/(protocol|editor\/(review|lsp)\/|cli\/))/,
    message: 'Only the editor and the extension know the messages.',
  },
  {
    target:
      /^server\/(?!protocol$|core\/(base\/(collections|listed|naturalOrder|plural)$|text\/|editing\/navigation$))/,
    importers: /^server\//,
    message: 'The extension knows the server only through protocol.ts, and shares its helpers for text.',
  },
];

function layerOf(path) {
  const [longest] = LAYERS.filter((layer) => path.startsWith(layer)).sort((a, b) => b.length - a.length);
  return LAYERS.indexOf(longest);
}

/** Both paths are from the project's root. */
export function importProblem(importer, target) {
  const restriction = RESTRICTED.find((each) => each.target.test(target) && !each.importers.test(importer));
  if (restriction) return restriction.message;
  if (!importer.startsWith('server/') || /^server\/(protocol|actions)\.ts$/.test(importer)) return undefined;
  if (layerOf(importer) < 0) return 'This folder is in no layer. Add it to scripts/layers.js.';
  if (target.startsWith('src/') || layerOf(target) > layerOf(importer))
    return 'Imports run one way; see docs/architecture.md.';
}

export const layers = {
  create(context) {
    const fromRoot = (path) => relative(ROOT, path).replaceAll(sep, '/');
    const check = ({ source }) => {
      if (!source?.value?.startsWith('.')) return;
      const target = fromRoot(join(dirname(context.filename), source.value));
      const message = importProblem(fromRoot(context.filename), target);
      if (message) context.report({ node: source, message });
    };
    return { 'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check };
  },
};
