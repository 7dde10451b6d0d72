// Talks to the game.

// call rejects with an Error whose code is the API's, or "offline".
export async function call(verb, request = {}) {
  let response, answer;
  try {
    response = await fetch(`api/${verb}`, {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(request)});
    answer = await response.json();
  } catch {
    throw Object.assign(new Error('the game does not answer; it may have ended'), {code: 'offline'});
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), {code: answer.code});
  return answer;
}

// Writes tells when what was read may be older than what the user has done.
export const writes = Object.assign(new EventTarget(), {open: 0, done: 0});

let last = Promise.resolve(), waiting = null;

// write sends changes one at a time, in order. Of a gesture's changes that wait
// their turn, only the latest is sent.
export function write(verb, request = {}) {
  if (request.gesture && waiting?.request.gesture === request.gesture) {
    waiting.request = request;
    return waiting.answer;
  }
  const job = waiting = {request};
  writes.open++;
  job.answer = last.then(() => {
    if (waiting === job) waiting = null;
    return call(verb, job.request);
  }).finally(() => {
    writes.open--;
    writes.done++;
    writes.dispatchEvent(new Event('done'));
  });
  last = job.answer.catch(() => {});
  return job.answer;
}

// Changes with one gesture are one step of undo.
export const newGesture = () => Math.random().toString(36).slice(2);

// sparing returns a function that has costly work run soon, but never for more
// than a small share of the game's time. With true it runs without the rest.
export function sparing(work) {
  let wanted = false, running = false, timer, rested = 0;
  async function run() {
    [wanted, running] = [false, true];
    const start = performance.now();
    await work();
    rested = performance.now() + Math.min(Math.max(300, 20 * (performance.now() - start)), 20000);
    running = false;
    if (wanted) ask(wanted === 'now');
  }
  function ask(now = false) {
    wanted = now || wanted === 'now' ? 'now' : 'soon';
    clearTimeout(timer);
    if (!running) timer = setTimeout(run, wanted === 'now' ? 0 : rested - performance.now());
  }
  return ask;
}
