// Loaded with `node --import`: prints the process's time, the part of it inside ONNX Runtime, and its peak memory.
process.env.ORT_DISABLE_TELEMETRY = '1';
const { InferenceSession } = (await import('onnxruntime-node')).default;

const { run } = InferenceSession.prototype;
let inRuntime = 0;
InferenceSession.prototype.run = async function (...values) {
  const start = performance.now();
  return run.apply(this, values).finally(() => (inRuntime += performance.now() - start));
};

process.on('exit', () => {
  const peakMegabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(JSON.stringify({ seconds: performance.now() / 1000, secondsInRuntime: inRuntime / 1000, peakMegabytes }));
});
