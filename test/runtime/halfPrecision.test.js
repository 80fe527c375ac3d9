// CHRONOLENS_TEST_FP16 names the manifest of a Vulkan driver that has fp16.
import { expect, test, vi } from 'vitest';
import { startChild } from '../../server/model/runtime/childProcess';
import { STARTER_MODEL } from '../../server/model/runtime/install';

const driver = process.env.CHRONOLENS_TEST_FP16;

test.skipIf(!driver).each(['fp16', 'fp32'])(
  "in %s on WebGPU, the starter passes auto's comparison with the CPU",
  async (precision) => {
    vi.stubEnv('VK_ICD_FILENAMES', driver).stubEnv('CHRONOLENS_PRECISION', precision);
    const { rpc, kill } = startChild('probe');
    expect(await rpc.run(['compare', STARTER_MODEL]).finally(kill)).toEqual({ usable: true, precision });
  },
);
