import type { Progress } from '../experiment/run.js';
import { note, plainText } from './terminal.js';

/** Milliseconds between updates, in a terminal and in a log. */
const REDRAW = 200;
const LOG = 30_000;
const SHORTEST_ESTIMATE = 3_000;

function durationText(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  if (seconds < 100) return `${seconds} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** The time left assumes that the remaining jobs are like those that this run has done. */
export function progressText(
  { done, total, unit = 'jobs', current }: Progress,
  doneAtStart: number,
  elapsed: number,
): string {
  const isKnown = done > doneAtStart && elapsed >= SHORTEST_ESTIMATE;
  const left = isKnown ? `, about ${durationText((elapsed * (total - done)) / (done - doneAtStart))} left` : '';
  return `${done}/${total} ${unit} in ${durationText(elapsed)}${left}: ${current}`;
}

/** One line that rewrites itself in a terminal, and a line now and then where there is none. */
export function startProgress(): { update(progress: Progress): void; stop(): void } {
  const { stderr } = process;
  const interval = stderr.isTTY ? REDRAW : LOG;
  let started = performance.now();
  let [first, latest]: Progress[] = [];
  let shownAt = started;
  let isShown = false;
  const show = () => {
    if (!latest || performance.now() - shownAt < interval) return;
    [shownAt, isShown] = [performance.now(), true];
    const text = progressText(latest, first.done, shownAt - started);
    // Wrapping is off for this line alone, so that it stays one line, and Ctrl-C leaves nothing to restore.
    if (stderr.isTTY) stderr.write(`\r\x1b[K\x1b[?7l${plainText(text).replaceAll('\n', ' ')}\x1b[?7h`);
    else note(text);
  };
  const timer = setInterval(show, REDRAW).unref();
  return {
    update(progress) {
      // Each stage of the work has its own count and its own estimate.
      if (progress.unit !== first?.unit || progress.total !== first?.total)
        [first, started] = [progress, performance.now()];
      latest = progress;
      // Jobs in this process keep the timer from firing.
      show();
    },
    stop() {
      clearInterval(timer);
      if (stderr.isTTY && isShown) stderr.write('\r\x1b[K');
    },
  };
}
