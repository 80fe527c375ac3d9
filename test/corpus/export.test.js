import { join } from 'node:path';
import { expect, test } from 'vitest';
import { measureAgreement } from '../../server/corpus/agreement';
import { listCorpus } from '../../server/corpus/corpus';
import { exportWork } from '../../server/corpus/export';
import { makeTask, put, scratch, snapshot, xmlOf } from '../support/files';

const NOTE = 'In {May|DATE #d} a {scan|B in:d}.';
const OWN = 'Temporal-Relation.ann.completed';
const COREFERENCE =
  '<relation><id>9@r@note@ann</id><type>Identical</type><properties><First>1@e@note@ann</First></properties></relation>';

test.each([
  ['a relation of another kind', (xml) => xml.replace('</annotations>', `${COREFERENCE}</annotations>`), true],
  ['an addition', (xml) => xml.replace('</entity>', '<addition><value>2019-05</value></addition></entity>'), true],
  ['a comment', (xml) => `${xml}<!-- asked the surgeon -->`, true],
  ['a dangling link', (xml) => xml.replace('<Target>2@', '<Target>7@'), true],
  ['damage', (xml) => xml.slice(0, 200), true],
  ['only a time of saving', (xml) => xml.replace('<info>', '<info><savetime>1</savetime>'), false],
])('an earlier export with %s is kept if something would be lost', (_, change, isKept) => {
  const [source, out] = [scratch(), scratch()];
  makeTask(source, 'note', NOTE, { [OWN]: NOTE });
  const xml = xmlOf(NOTE, 'note', 'ann');
  put(join(out, 'note', `note.${OWN}.xml`), change(xml));
  expect(exportWork(source, 'ann', out, 'utf-8').failures).toEqual([]);
  const files = snapshot(join(out, 'note'));
  expect([files[`note.${OWN}.xml`], files[`note.${OWN}.xml.bak`]]).toEqual([xml, isKept ? change(xml) : undefined]);
});

test('an export inside a corpus is not counted in it, but is read when given by itself', () => {
  const folder = scratch();
  const path = makeTask(join(folder, 'notes'), 'note', NOTE, { [OWN]: NOTE, 'Temporal-Relation.bo.completed': NOTE });
  const out = join(folder, 'an export');
  for (const annotator of ['ann', 'bo']) exportWork(folder, annotator, out, 'utf-8');
  const paths = (root) => listCorpus([root], 'Temporal-Relation', 'ann').map((entry) => entry.path);
  expect([paths(folder), paths(out)]).toEqual([[path], [join(out, 'note', 'note')]]);
  expect(measureAgreement([folder], ['ann', 'bo'], 'Temporal-Relation')).toMatchObject({
    notes: [{ name: 'note' }],
    passedOver: [expect.stringMatching(/an export holds exported copies/)],
  });
  expect(measureAgreement([out], ['ann', 'bo'], 'Temporal-Relation').notes).toHaveLength(1);
});
