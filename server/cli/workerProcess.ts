// The process behind `Workers`. It opens the project for itself, and takes its steps one after another.
import { serveParent } from '../model/runtime/childProcess';
import { Project } from '../project/project';
import { searching } from '../project/search/searchNote';
import type { Job, Step, WorkerApi } from '../project/workers';
import { predicting } from './predictNote';
import { timelines } from './timelineOfPatient';

const JOBS: readonly Job<unknown, unknown>[] = [predicting, searching, timelines];

let step: Step<unknown>;
let last: Promise<unknown> = Promise.resolve();

serveParent<WorkerApi>({
  async start(name, paths, options, setup) {
    const job = JOBS.find((each) => each.name === name) as Job<unknown, unknown>;
    step = await job.start(Project.open(paths, options), setup);
  },
  step: (key) => (last = last.then(() => step(key))),
});
