// Notes that two annotators have completed, and a judge at the keys.
import { readFileSync } from 'node:fs';
import { join, dirname } from 'node:path';
import { expect } from 'vitest';
import { loaderFaults } from '../../server/core/anafora/loaderFaults';
import { markOf, readAnafora } from '../../server/core/anafora/read';
import { childOf, elementsOf, tagOf, textOf } from '../../server/core/anafora/xml';
import { entityKey, idNumber, linkKey, ownerOf, resolveLinks } from '../../server/core/annotation/annotations';
import { parseMarkup } from '../../server/core/annotation/markup';
import { THYME } from '../../server/core/annotation/schema';
import { arcView, drawingOf } from './arcs';
import { makeTask, put, readAnnotations, scratch, xmlOf } from './files';
import { openNote, scriptedModel } from './notes';

export const RELATION = 'Temporal-Relation';

export function completedByTwo(ann, bob, pass = RELATION, folder = scratch()) {
  return makeTask(folder, 'note', ann, { [`${pass}.ann.completed`]: ann, [`${pass}.bob.completed`]: bob });
}

/** Saves this markup as that annotator's completed file. */
export const completeAs = (path, name, markup) =>
  put(beside(path, `${RELATION}.${name}.completed`), xmlOf(markup, 'note', name));

export function content(annotations) {
  return [
    ...annotations.entities.map(
      (entity) => `${entityKey(entity)} ${Object.values({ Experiencer: 'PATIENT', ...entity.properties, Value: '' })}`,
    ),
    ...resolveLinks(annotations).map(({ ref }) => linkKey(ref)),
  ].sort();
}

export const expectGold = (path, markup, pass) =>
  expect(content(readAnnotations(goldOf(path, pass)))).toEqual(content(parseMarkup(markup).annotations));

export const beside = (path, parts) => `${path}.${parts}.xml`;
export const adjudicationOf = (path, progress = 'inprogress') =>
  beside(path, `${RELATION}-Adjudication.judge.${progress}`);
export const goldOf = (path, pass = RELATION) => beside(path, `${pass}.gold.completed`);
export const rulesOf = (path) => join(dirname(dirname(path)), 'chronolens.json');

export async function judging(path, settings = {}, model = scriptedModel('')) {
  const note = await openNote(path, model, { annotator: 'judge', ...settings });
  const view = arcView(note);
  await view.send({ action: { name: 'adjudicate' } });
  return { note, view };
}

export const disputes = (note) => drawingOf(note).items.flatMap(({ dispute }) => dispute?.sides.join(' | ') ?? []);

/** The items and stubs of an adjudication file, as Anafora reads them. */
export function structureOf(path) {
  const { data } = readAnafora(readFileSync(path, 'utf8'), path);
  const describe = (node) => {
    const field = (parent, tag) => textOf(childOf(parent, tag));
    const [addition, properties] = [childOf(node, 'addition'), childOf(node, 'properties')];
    return {
      tag: tagOf(node),
      id: field(node, 'id'),
      fields: [...elementsOf(node), ...elementsOf(addition)].map(tagOf),
      mark: markOf(node),
      pair: field(addition, 'comparePair') || field(addition, 'compareEntity') || field(addition, 'compareRelation'),
      diff: field(addition, 'diffProp'),
      ends: tagOf(node) === 'relation' && properties ? [field(properties, 'Source'), field(properties, 'Target')] : [],
    };
  };
  const [items, stubs] = ['annotations', 'adjudication'].map((tag) => elementsOf(childOf(data, tag)).map(describe));
  return { items, stubs };
}

/** Anafora loads each person's items apart, with gold's, and tells them apart by their numbers. */
export function expectLoadable(path) {
  const { items, stubs } = structureOf(path);
  const ids = new Set(items.map(({ id }) => id));
  const owners = new Set([...ids].map(ownerOf).filter((owner) => owner !== 'gold'));
  expect(owners.size).toBeLessThanOrEqual(2);
  for (const owner of ['gold', ...owners]) {
    const seen = [...items, ...stubs].filter(({ id }) => [owner, 'gold'].includes(ownerOf(id)));
    expect(new Set(seen.map(({ tag, id }) => tag + idNumber(id))).size).toBe(seen.length);
  }
  for (const { id, ends } of items)
    for (const end of ends)
      expect(ids.has(end) && [ownerOf(id), 'gold'].includes(ownerOf(end)), `${id} → ${end}`).toBe(true);
  for (const { pair } of stubs) expect(pair.split(',').filter((id) => ids.has(id))).toHaveLength(2);
  expect(loaderFaults(readAnafora(readFileSync(path, 'utf8'), path), path.split('/').at(-2), THYME)).toEqual([]);
}
