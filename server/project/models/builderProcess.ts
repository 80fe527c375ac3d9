// Builds the large model in a process of its own, so that annotating goes on and its memory is given back.
import { complaintOf } from '../../core/base/refusal';
import { serveParent } from '../../model/runtime/childProcess';
import { buildLargeModel } from './buildLargeModel';
import type { BuilderApi, BuilderCallbacks } from './getLargeModel';

// An orderly exit removes the unfinished download, which a signal's default action would leave behind.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const api: BuilderApi = {
  build({ proxy, ...request }) {
    if (proxy) process.env.http_proxy = process.env.https_proxy = proxy;
    return buildLargeModel(request, (progress) => void parent.onProgress.asEvent(progress));
  },
};
const parent = serveParent<BuilderApi, BuilderCallbacks>(api, (error) => complaintOf(error).message);
