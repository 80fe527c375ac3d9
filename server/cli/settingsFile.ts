import { readFileSync } from 'node:fs';
import { describeIssue } from '../core/base/errors';
import { Refusal } from '../core/base/refusal';
import { trainingSettings } from '../model/training/settings';

/** The fields that a `--config` file sets, once they are known to be valid. */
export function readSettingsFile(path: string | undefined): object {
  try {
    const values = path ? (JSON.parse(new TextDecoder().decode(readFileSync(path))) as object) : {};
    trainingSettings.parse(values);
    return values;
  } catch (error) {
    throw new Refusal(`Cannot use the settings: ${describeIssue(error)}.`, { file: path, cause: error });
  }
}
