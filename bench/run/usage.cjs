// Preloaded into each measured Node process, to report what it used on descriptor 3. GNU time is too coarse for that.
const { existsSync, readFileSync, writeSync } = require('node:fs');

// On Linux, getrusage would count the parent's peak too.
const peakKibibytes = () =>
  existsSync('/proc/self/status')
    ? Number.parseInt(readFileSync('/proc/self/status', 'utf8').split('VmHWM:')[1], 10)
    : process.resourceUsage().maxRSS;

if (require('node:worker_threads').isMainThread) {
  process.on('exit', () => {
    const { user, system } = process.cpuUsage();
    writeSync(3, JSON.stringify({ seconds: (user + system) / 1e6, peakBytes: 1024 * peakKibibytes() }));
  });
}
