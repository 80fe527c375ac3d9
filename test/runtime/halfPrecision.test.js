// CHRONOLENS_TEST_FP16 names the manifest of a Vulkan driver that has fp16.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { bundlePath, STARTER_MODEL } from '../../server/model/runtime/install';

const driver = process.env.CHRONOLENS_TEST_FP16;

test.skipIf(!driver).each(['fp16', 'fp32'])(
  "in %s on WebGPU, the starter passes auto's comparison with the CPU",
  (precision) => {
    const printed = execFileSync(process.execPath, [bundlePath('probe'), 'compare', STARTER_MODEL], {
      env: { ...process.env, VK_ICD_FILENAMES: driver, CHRONOLENS_PRECISION: precision },
      stdio: 'pipe',
    });
    expect(JSON.parse(printed)).toEqual({ usable: true, precision });
  },
);
