// Loaded with `node --import`: prints the process's time and its peak memory, which is without that of its workers.
process.on('exit', () => {
  const peakMegabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(JSON.stringify({ seconds: performance.now() / 1000, peakMegabytes }));
});
