import { readFileSync } from 'node:fs';
import { describeIssue } from '../base/errors';
import { Refusal } from '../base/refusal';
import { trainingSettings } from '../training/settings';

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
