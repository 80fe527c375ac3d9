import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { entityKey } from '../../server/core/annotation/annotations';
import { Random } from '../../server/model/network/random';
import { readDecisions } from '../../server/project/work/decisionsFile';
import { put, readAnnotations, scratch } from '../support/files';
import { startServer } from '../support/lspClient';

const KILLS = Number(process.env.CHRONOLENS_TEST_KILLS ?? 10);
const WORDS = 400;

test(
  `after each of ${KILLS} kills at a random moment, every acknowledged decision is there and every file parses`,
  async () => {
    const random = new Random(1);
    let [path, added, deleted, next, total] = [];
    for (let kill = 0; kill < KILLS; kill++) {
      if (kill % 10 === 0)
        [path, added, deleted, next] = [
          put(join(scratch(), 'note', 'note'), 'pain '.repeat(WORDS)),
          new Set(),
          new Set(),
          0,
        ];
      const server = await startServer({ settings: { annotator: 'ann', blind: true } });
      const note = await server.open(path);
      // Every third entity is deleted again, which is a decision that only the second file holds.
      const editOnce = async () => {
        const entity = { type: 'EVENT', span: [{ start: 5 * next, end: 5 * next++ + 4 }] };
        await note.edit({ op: 'addEntity', entity });
        if (next % 3 === 0) await note.edit({ op: 'delete', key: entityKey(entity) });
        (next % 3 === 0 ? deleted : added).add(entityKey(entity));
        total = (total ?? 0) + 1;
      };
      const began = performance.now();
      await editOnce();
      // On a slow machine, the kills must still fall across several edits.
      const window = Math.max(40, performance.now() - began);
      const editing = (async () => {
        while (next < WORDS - 10) await editOnce();
      })().catch(() => undefined);
      await setTimeout(window * random.next());
      server.child.kill('SIGKILL');
      await Promise.all([once(server.child, 'exit'), editing]);

      expect(server.messages).toEqual([]);
      const stored = readAnnotations(`${path}.Temporal-Relation.ann.inprogress.xml`).entities.map(entityKey);
      const rejected = readDecisions(`${path}.ann.decisions.jsonl`)
        .records.filter(({ decision }) => decision === 'rejectEntity')
        .map(({ entity }) => entity);
      expect(stored).toEqual(expect.arrayContaining([...added]));
      expect(stored.filter((key) => deleted.has(key))).toEqual([]);
      expect(rejected).toEqual(expect.arrayContaining([...deleted]));
      expect(readdirSync(dirname(path)).filter((name) => name.endsWith('.xml'))).toHaveLength(1);
    }
    expect(total).toBeGreaterThan(1.5 * KILLS);
  },
  60_000 + 3000 * KILLS,
);
