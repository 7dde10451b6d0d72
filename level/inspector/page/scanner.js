// Keeps up to date an answer for which the game must look at every object.

import {call, sparing} from './api.js';
import {model, on} from './model.js';

// These are about the request. Any other failure is the link's, which the banner explains.
const faults = ['bad-query', 'unknown-property', 'not-found'];

// A bound field changes without notice, so an answer gets old even if nothing is heard of.
const longestAge = 3000;

// scanner returns a function that asks at once, and resolves when the latest answer is taken.
// Request returns a verb and its request, or nothing while no answer is wanted. Take gets the
// answer, or {error}. It is asked again after each edit, and sparingly while play changes things.
export function scanner(request, take) {
  let running = null, latest = Promise.resolve(), answered = 0, heard = null, history = null;

  async function run() {
    running?.abort();
    const asked = request(), own = running = asked ? new AbortController() : null;
    if (!asked) return;
    const answer = await call(...asked, '', own.signal).catch(error => ({error}));
    if (own.signal.aborted) return latest;
    running = null;
    if (answer.error && !faults.includes(answer.error.code)) return void (heard = null);
    answered = performance.now();
    take(answer);
  }

  const now = () => latest = run();
  const soon = sparing(() => running ? latest.then(now) : now());

  on('step', notices => {
    const edited = history !== (history = `${model.status.undo} ${model.status.redo} ${model.status.unsaved}`);
    const changed = heard !== (heard = notices);
    if (!request()) return;
    if (edited) now();
    else if (changed || !running && performance.now() - answered > longestAge) soon();
  });
  return now;
}
