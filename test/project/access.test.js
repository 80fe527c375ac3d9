// What is made from a note has no more readers than the note, and a team's folder stays the team's.
import { chmodSync, chownSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { OpenNote } from '../../server/editor/session/openNote';
import { Project } from '../../server/project/project';
import { parseSettings } from '../../server/project/settings';
import { saveAnswer } from '../../server/project/team/answers';
import { accessForAll } from '../../server/storage/access';
import { judging } from '../support/adjudication';
import { cli, GOLD, makeTask, put, scratch } from '../support/files';
import { keyboard, scriptedModel } from '../support/notes';
import { TOY_SETTINGS, toyMarkup, writeTinyBert } from '../support/tinyBert';

const NOTE = 'A {scan|B}.';
const modeOf = (path) => statSync(path).mode & 0o777;

/** Those of its files, and with `folders` its folders, whose mode fails the test. */
function failing(folder, passes, folders = false) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => (folders || statSync(path).isFile()) && !passes(modeOf(path)))
    .map((path) => relative(folder, path));
}

/** Two annotate it, one of them asks, and a lead answers and adjudicates. */
async function workOn(path, history) {
  for (const annotator of ['ann', 'bob']) {
    const settings = parseSettings({ annotator, pass: 'Temporal-Entity' });
    const note = new OpenNote({ path }, settings, scriptedModel(NOTE), vi.fn(), history);
    await note.settled();
    await keyboard(note)('shift+q', '>Why?', 'enter', 'shift+c');
    saveAnswer(Project.ofNote(path).notes[0], note.remarks[0], 'lead', 'Because.');
    note.close();
  }
  await (await judging(path, { pass: 'Temporal-Entity' })).view.type('shift+c');
}

describe.skipIf(process.platform === 'win32')('with the usual umask', () => {
  process.umask(0o022);

  test('nothing that is made from a private note can be read by others', async () => {
    const folder = scratch();
    const path = makeTask(folder, 'note', NOTE);
    chmodSync(path, 0o600);
    await workOn(path, join(folder, 'history'));
    cli('predict', path, '--out', join(folder, 'predicted'), '--device', 'cpu');
    expect(failing(folder, () => false)).toHaveLength(15);
    for (const format of ['anafora', 'csv', 'brat'])
      expect(cli('export', path, '--annotator', 'gold', '--format', format, '--out', join(folder, format)).status).toBe(
        0,
      );
    const holdsNothingOfIt = /(export-v1|annotation\.conf)$/;
    expect(failing(folder, (mode) => mode === 0o600).filter((name) => !holdsNothingOfIt.test(name))).toEqual([]);
  });

  test('nor can a model that learned from one such note among others', () => {
    const [folder, out] = [scratch(), scratch()];
    const paths = toyMarkup(3, 1).map((markup, i) => makeTask(folder, `n${i}`, markup, { [GOLD]: markup }));
    chmodSync(paths[1], 0o600);
    const config = put(join(scratch(), 'c.json'), JSON.stringify({ ...TOY_SETTINGS, epochs: 1 }));
    expect(
      cli('train', folder, '--out', out, '--from', writeTinyBert(), '--config', config, '--device', 'cpu').status,
    ).toBe(0);
    expect([modeOf(join(out, 'model.safetensors')), failing(out, (mode) => mode === 0o600)]).toEqual([0o600, []]);
  });

  test.each([0o660, 0o640, 0o644])(
    'a team that may write the project may write all that comes of a table (%#)',
    async (mode) => {
      const folder = scratch();
      chmodSync(folder, 0o2770);
      const table = put(join(folder, 'ward.csv'), 'note_id,patient_id,note_text\n1,p1,A scan.\n');
      chmodSync(table, mode);
      cli('import', table, '--out', folder);
      await workOn(join(folder, '1', '1'));
      cli('models', folder, '--base', 'starter');
      expect(failing(folder, (each) => (each & 0o060) === 0o060, true).filter((name) => name !== 'ward.csv')).toEqual(
        [],
      );
      expect(failing(join(folder, '1'), (each) => (each & 0o007) === (mode & 0o007))).toEqual([]);
    },
  );

  test('a folder that strangers share is no team, and a team gets no note that it could not read', () => {
    for (const [folderMode, tableMode] of [
      [0o1777, 0o644],
      [0o2770, 0o600],
    ]) {
      const [folder, table] = [
        scratch(),
        put(join(scratch(), 'ward.csv'), 'note_id,patient_id,note_text\n1,p1,A scan.\n'),
      ];
      chmodSync(dirname(table), 0o755);
      chmodSync(folder, folderMode);
      chmodSync(table, tableMode);
      const { stderr } = cli('import', table, '--out', folder);
      expect([modeOf(join(folder, '1', '1')), /cannot read the notes/.test(stderr)]).toEqual([
        tableMode,
        tableMode === 0o600,
      ]);
    }
  });

  test.skipIf(process.getuid?.() !== 0)('what is made from the notes of two groups is open to neither', () => {
    const folder = scratch();
    const paths = [61000, 61000, 61001].map((gid, i) => {
      const path = put(join(folder, `n${i}`), '');
      chownSync(path, 0, gid);
      chmodSync(path, 0o640);
      return path;
    });
    expect(accessForAll(paths.slice(0, 2), folder)).toMatchObject({ mode: 0o640, gid: 61000 });
    expect(accessForAll(paths, folder).mode).toBe(0o600);
  });
});
