// What live learning last knew, so that the first suggestions after a start need not wait for it to be learned again.
import * as z from 'zod';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Adaptation, shapesOf } from '../../model/live/adaptation';
import { Linear, weightCount } from '../../model/live/linear';
import { NoteBiases } from '../../model/live/noteBiases';
import type { LabelSets } from '../../model/network/config';
import { OWNER_ONLY } from '../../storage/access';
import { LIMITS, readBytes } from '../../storage/files';
import { saveFiles } from '../../storage/save';

const VERSION = 2;

const thresholds = z.record(z.string(), z.number());
const term = z.object({
  share: z.number().min(0).max(1),
  weights: z.string(),
  /** The note biases. */
  leanings: z.array(z.tuple([z.int(), z.array(z.number()).readonly()])),
});
const cacheFile = z.object({
  version: z.literal(VERSION),
  /** Names the release, the model, the project's files, and where the annotator last started afresh. */
  basis: z.string(),
  terms: z.record(z.string(), term),
  thresholds: z.object({ forEffort: thresholds, forScore: thresholds }),
  rejected: z.array(z.int()).readonly(),
});

export function writeCache(path: string, basis: string, { terms, thresholds, rejected }: Adaptation): void {
  const packed = Object.entries(terms).map(([head, { share, linear }]): [string, z.infer<typeof term>] => [
    head,
    { share, weights: Buffer.from(linear.weights.buffer).toString('base64'), leanings: [...linear.noteBiases.byNote] },
  ]);
  const file: z.infer<typeof cacheFile> = {
    version: VERSION,
    basis,
    terms: Object.fromEntries(packed),
    thresholds,
    rejected,
  };
  saveFiles([{ path, content: [gzipSync(JSON.stringify(file), { level: 1 })], access: OWNER_ONLY }]);
}

/** Undefined if it is missing, damaged or of another basis. */
export function readCache(path: string, basis: string, labels: LabelSets): Adaptation | undefined {
  try {
    const json = gunzipSync(readBytes(path, LIMITS.xmlBytes), { maxOutputLength: LIMITS.xmlBytes }).toString();
    const file = cacheFile.parse(JSON.parse(json));
    if (file.basis !== basis) return undefined;
    const terms = Object.entries(shapesOf(labels)).map(([head, shape]) => {
      const { share, weights, leanings } = file.terms[head];
      const { buffer } = new Uint8Array(Buffer.from(weights, 'base64'));
      const floats = new Float32Array(buffer, 0, weightCount(shape));
      return [
        head,
        { share, linear: new Linear(shape, floats, new NoteBiases(shape.answers, new Map(leanings))) },
      ] as const;
    });
    return new Adaptation(labels, Object.fromEntries(terms), file.thresholds, file.rejected);
  } catch {
    return undefined;
  }
}
