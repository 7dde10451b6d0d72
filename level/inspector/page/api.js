// Talks to the game.

// Link is how the game answers. Failure is the error that keeps the page from following it,
// and silent is true while an answer is overdue.
export const link = Object.assign(new EventTarget(), {failure: null, silent: false, patience: 2});

export function setLink(state) {
  if (Object.keys(state).every(key => link[key] === state[key])) return;
  Object.assign(link, state).dispatchEvent(new Event('change'));
}

// The game's clock is this far ahead of the page's. Each request says when it was sent, so
// that a game which was suspended doesn't run it long after.
let ahead = null;

function setClock(clock, sent) {
  const least = clock - performance.now(), most = clock - sent;
  ahead = Math.min(Math.max(ahead ?? least, least), most);
}

// inRuns shortens a list of ids, so that a large selection fits into a request.
function inRuns(key, ids) {
  if (key !== 'object' || !Array.isArray(ids)) return ids;
  const runs = [];
  for (const id of ids) {
    if (runs.at(-1)?.to === id - 1) runs.at(-1).to = id;
    else runs.push({from: id, to: id});
  }
  return runs.flatMap(run => run.to - run.from > 3 ? run : Array.from({length: run.to - run.from + 1}, (_, i) => run.from + i));
}

// call rejects with an Error whose code is the API's, or "offline". Page is the URL of another
// file's page, for a verb that is about that file.
export async function call(verb, request = {}, page = '', signal = null) {
  const body = JSON.stringify(request, inRuns), sent = performance.now();
  const headers = {'Content-Type': 'application/json', ...ahead !== null && {'Inspector-Clock': Math.round(sent + ahead)}};
  let response, answer;
  try {
    response = await fetch(`${page}api/${verb}`, {method: 'POST', headers, body, signal});
    if (response.headers.has('Inspector-Clock')) setClock(Number(response.headers.get('Inspector-Clock')), sent);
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
// their turn, only the latest is sent. Those that wait behind one that the game
// never took fail with it.
export function write(verb, request = {}, page = '') {
  if (request.gesture && waiting?.verb === verb && waiting.request.gesture === request.gesture) {
    waiting.request = request;
    return waiting.answer;
  }
  const job = waiting = {verb, request}, queued = writes.open > 0;
  writes.open++;
  job.answer = last.then(async failure => {
    if (waiting === job) waiting = null;
    if (queued && failure?.code === 'not-polling') throw failure;
    const answer = await call(verb, job.request, page).catch(error => {
      if (error.code === 'not-polling') error.message = 'The game was paused or busy, and did not take this. Try again.';
      throw error;
    });
    if (!page) writes.dispatchEvent(new CustomEvent('answer', {detail: answer}));
    return answer;
  }).finally(() => {
    writes.open--;
    writes.done++;
    writes.dispatchEvent(new Event('done'));
  });
  last = job.answer.then(() => null, failure => failure);
  return job.answer;
}

// Changes with one gesture are one step of undo.
export const newGesture = () => Math.random().toString(36).slice(2);

export const cancel = gesture => write('cancel', {gesture});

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
