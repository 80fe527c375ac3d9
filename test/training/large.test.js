// The large model as it is shipped, built from the real encoder.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, cli, put, scratch } from '../support/files';
import { parseCsv } from '../support/histories';

const NOTE = `Date of service: 2020-11-02
DOB: 04/17/1958

Her aunt received doxorubicin on May 8, 2006.

She was treated with nivolumab from 2/3/2020 to 7/20/2020.

Sunitinib was held on 9/1/2020 and resumed on 9/15/2020.
`;

test.skipIf(!process.env.CHRONOLENS_TEST_HUB)(
  "it dates a range, a pause and a relative's drug, and nothing at birth",
  () => {
    const folder = scratch();
    put(join(folder, 'note.txt'), NOTE);
    // `cli` leaves out this machine's certificates, which a download may need.
    execFileSync(process.execPath, [CLI, 'models', folder, '--get', 'large'], { stdio: 'pipe' });
    const rows = parseCsv(cli('timeline', folder, '--suggestions', '--device', 'cpu').stdout);
    expect(
      rows.map(({ event, relation, date, experiencer }) => [event, relation, date, experiencer].join(' ')),
    ).toEqual([
      'doxorubicin contains-1 2006-05-08 FAMILY',
      'nivolumab begins-on 2020-02-03 PATIENT',
      'nivolumab ends-on 2020-07-20 PATIENT',
      'sunitinib ends-on 2020-09-01 PATIENT',
      'sunitinib begins-on 2020-09-15 PATIENT',
    ]);
  },
);
