// chronolens.json: a project's own rules. See docs/formats.md.
import { join } from 'node:path';
import * as z from 'zod';
import { describeIssue } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import { LIMITS, readBytes, unreadable } from '../../storage/files';
import { saveFile } from '../../storage/save';
import { folderWith } from './ancestors';

export const RULES_FILE = 'chronolens.json';

function hasGroup(pattern: string): boolean {
  try {
    return (new RegExp(`${pattern}|`).exec('')?.length ?? 0) > 1;
  } catch {
    return false;
  }
}

const share = z.number().min(0).max(1);

/** Strict, since a misspelt `testShare` would let a model learn from the test notes. */
export const projectRules = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1, 'this release reads version 1; a later version needs a later Chronolens').default(1),
  dateOrder: z
    .enum(['month-first', 'day-first'])
    .optional()
    .describe('How 3/4/2019 is read. If it is not set, the month comes first.'),
  patientPattern: z
    .string()
    .refine(hasGroup, 'it must be a regular expression with a group')
    .optional()
    .describe('A regular expression whose first group is the patient, for notes that notes.csv lacks.'),
  doubleShare: share.default(1).describe('The share of patients whose notes need two annotators.'),
  blindShare: share.default(0).describe('The share of those patients whose notes are annotated without suggestions.'),
  testShare: share.default(0).describe('The share of patients that no model may learn from.'),
  guideline: z.string().optional().describe("The file or web address of the project's guideline."),
});

export type ProjectRules = z.infer<typeof projectRules>;

/** Those of the file in this folder, or with no folder the defaults. */
export function readRules(folder: string | undefined): ProjectRules {
  if (folder === undefined) return projectRules.parse({});
  const path = join(folder, RULES_FILE);
  const json = new TextDecoder().decode(readBytes(path, LIMITS.noteBytes));
  try {
    return projectRules.parse(JSON.parse(json));
  } catch (error) {
    throw unreadable(path, describeIssue(error), error);
  }
}

/** Those that hold for this folder, which need not exist. */
export function rulesNear(folder: string): ProjectRules {
  return readRules(folderWith(RULES_FILE, folder));
}

export function rulesProblem(rules: unknown): string | undefined {
  const { error } = projectRules.safeParse(rules);
  return error && describeIssue(error);
}

export function writeRules(folder: string, rules: unknown): void {
  const problem = rulesProblem(rules);
  if (problem) throw new Refusal(`${RULES_FILE} is not written: ${problem}.`);
  saveFile(join(folder, RULES_FILE), `${JSON.stringify(projectRules.parse(rules), null, 2)}\n`);
}
