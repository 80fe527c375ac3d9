import * as z from 'zod';
import { userInfo } from 'node:os';
import { DEVICE_CHOICES } from '../model/runtime/device';
import type { Viewer } from './visibility';

/** The `chronolens.*` settings. A missing or unusable one takes its default, so any client can leave them out. */
const settingsSchema = z.object({
  annotator: z.string().catch(''),
  /** One that a note's project lacks gives way to its default pass. */
  pass: z.string().catch(''),
  /** Takes the place of the model's own threshold for CONTAINS, and moves the others with it. */
  threshold: z.number().min(0).max(1).nullable().catch(null),
  liveLearning: z.boolean().catch(true),
  blind: z.boolean().catch(false),
  model: z.string().catch(''),
  device: z.enum(DEVICE_CHOICES).catch('auto'),
  nextNoteOrder: z.enum(['name', 'uncertainty']).catch('name'),
  retrain: z
    .object({
      silver: z.boolean().catch(false),
      pretrain: z.boolean().catch(false),
      settings: z.looseObject({}).catch({}),
    })
    .catch({ silver: false, pretrain: false, settings: {} }),
  encoding: z.string().catch('utf-8'),
});

export type Settings = z.infer<typeof settingsSchema>;

export function parseSettings(values: unknown): Settings {
  return settingsSchema.parse(typeof values === 'object' && values ? values : {});
}

/** Until a name is set, the login name stands in. */
export function viewerOf({ annotator, blind }: Settings): Viewer {
  return { name: annotator || loginName(), isBlind: blind };
}

/** The login name, made fit to be an annotator name. */
export function loginName(): string {
  return (process.env.USER ?? process.env.USERNAME ?? userInfo().username).replace(/[^\p{L}\p{N}_-]/gu, '-');
}
