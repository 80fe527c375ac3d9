// A project whose relations and properties are not THYME's.
import { join } from 'node:path';
import { put } from './files';
import { choice, entity, makeProject, schemaXml } from './projects';

export const TEXT = 'Her rash on the arm and leg cleared with cream and pills.';
const list = (name, types = '') => `<property type="${name}" input="list" instanceOf="${types}"/>`;
const relation = (type, ...properties) =>
  `<relation type="${type}"><properties>${properties.join('')}</properties></relation>`;
const SCHEMA = schemaXml(
  entity('Problem', list('Location', 'Part'), '<property type="Code" input="text"/>') + entity('Part') + entity('Drug'),
  relation('Treats', list('Treated', 'Problem'), list('Treatment', 'Drug'), choice('Outcome', 'Unsure,Success')) +
    relation('Beside', list('One', 'Part'), list('Other', 'Part')) +
    relation('Regimen', list('Member', 'Drug')),
);
const TYPES = { rash: 'Problem', arm: 'Part', leg: 'Part', cream: 'Drug', pills: 'Drug' };

/** Properties are written `Name=value`, where a value that is one of the marked words stands for its id. */
function xmlOf(who, { rash = 'Location=arm Code=undefined', relations = [], offset = 0 }) {
  const id = (word) => `${Object.keys(TYPES).indexOf(word) + 1 + offset}@e@n@${who}`;
  const properties = (pairs) => {
    const element = ([name, value]) => `<${name}>${TYPES[value] ? id(value) : value}</${name}>`;
    return `<properties>${pairs.map((pair) => element(pair.split('='))).join('')}</properties>`;
  };
  const entities = Object.entries(TYPES).map(([word, type]) => {
    const span = `${TEXT.indexOf(word)},${TEXT.indexOf(word) + word.length}`;
    const own = properties(word === 'rash' ? rash.split(' ') : []);
    return `<entity><id>${id(word)}</id><span>${span}</span><type>${type}</type><parentsType>Things</parentsType>${own}</entity>`;
  });
  const others = relations.map((each, i) => {
    const [type, ...pairs] = each.split(' ');
    return `<relation><id>${i + 1}@r@n@${who}</id><type>${type}</type><parentsType>Ties</parentsType>${properties(pairs)}</relation>`;
  });
  return `<data><info><progress>completed</progress></info><annotations>\n${[...entities, ...others].join('\n')}\n</annotations></data>`;
}

export const TREATS = 'Treats Treated=rash Treatment=cream Outcome=Success';

/** `files` has each file's content by `annotator.progress`. */
export function treatments(files) {
  const folder = makeProject('<schema name="Care"><file>care.xml</file></schema>', { 'care.xml': SCHEMA });
  const path = put(join(folder, 'n', 'n'), TEXT);
  const fileOf = (parts) => `${path}.Care.${parts}.xml`;
  for (const [parts, content] of Object.entries(files)) put(fileOf(parts), xmlOf(parts.split('.')[0], content));
  return { folder, path, fileOf };
}
