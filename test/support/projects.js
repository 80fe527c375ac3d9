// Anafora projects with schemas of their own, and what is asked of a whole project.
import { join } from 'node:path';
import { exportProject } from '../../server/project/exchange/exportProject';
import { progressOf } from '../../server/project/progress/corpus';
import { Project } from '../../server/project/project';
import { put, scratch } from './files';

export const choice = (name, values) => `<property type="${name}" input="choice">${values}</property>`;
export const entity = (type, ...properties) =>
  `<entity type="${type}"><properties>${properties.join('')}</properties></entity>`;
export const relation = (type, linkTypes) =>
  `<relation type="${type}"><properties><property type="Source" input="list"/>${choice('Type', linkTypes)}<property type="Target" input="list"/></properties></relation>`;
export const schemaXml = (entities, relations = '') =>
  `<schema><definition><entities type="Things">${entities}</entities><relations type="Ties">${relations}</relations></definition></schema>`;

/** `schemas` is the content of `<schemas>`, and `files` the schema files by name. Returns the project's folder. */
export function makeProject(schemas, files) {
  const root = scratch();
  put(join(root, '.setting.xml'), `<setting><schemas>${schemas}</schemas></setting>`);
  for (const [name, xml] of Object.entries(files)) put(join(root, '.schema', name), xml);
  return join(root, 'Study');
}

export const listCorpus = (folders, pass, annotator) => progressOf(Project.open(folders, { pass }), annotator).entries;

export const exportWork = (path, annotator, out, encoding, more = {}) =>
  exportProject(Project.open([path], { encoding }), { format: 'anafora', annotator, out, ...more });
