// Preloaded into each measured Node process, to report what it and its job processes used on descriptor 3. GNU time is
// too coarse for that, and gives only the largest peak.
const { ChildProcess } = require('node:child_process');
const { existsSync, readFileSync, writeSync } = require('node:fs');

const TICKS_A_SECOND = 100;
const hasProc = existsSync('/proc/self/status');

// On Linux, getrusage would count the parent's peak too.
const peakKibibytes = (pid) => Number.parseInt(readFileSync(`/proc/${pid}/status`, 'utf8').split('VmHWM:')[1], 10) || 0;

function childSeconds() {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[13]) + Number(fields[14])) / TICKS_A_SECOND;
}

if (require('node:worker_threads').isMainThread && !process.send) {
  let childKibibytes = 0;
  const { kill } = ChildProcess.prototype;
  ChildProcess.prototype.kill = function (signal) {
    if (existsSync(`/proc/${this.pid}`)) childKibibytes += peakKibibytes(this.pid);
    return kill.call(this, signal);
  };
  // git ends by itself, so its peak is read while it runs. Only one runs at a time.
  let gitKibibytes = 0;
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    if (hasProc && options.file === 'git') {
      const timer = setInterval(() => (gitKibibytes = Math.max(gitKibibytes, peakKibibytes(this.pid))), 50);
      this.on('exit', () => clearInterval(timer)).on('error', () => clearInterval(timer));
    }
    return spawn.call(this, options);
  };
  process.on('exit', () => {
    const { user, system } = process.cpuUsage();
    const seconds = (user + system) / 1e6 + (hasProc ? childSeconds() : 0);
    const kibibytes = hasProc ? peakKibibytes('self') + childKibibytes + gitKibibytes : process.resourceUsage().maxRSS;
    writeSync(3, JSON.stringify({ seconds, peakBytes: 1024 * kibibytes }));
  });
}
