// The tree's search, which the game answers, since only that has every value.

import {call} from './api.js';
import {$, setText} from './dom.js';
import {emit, on} from './model.js';
import {scanner} from './scanner.js';

const field = $('search');

// Ids is null without a search. Reasons has the value for which each was found, where that has been asked.
// Behind is true while objects have come or gone since.
export const found = {ids: null, reasons: new Map(), error: null, behind: false};

let answeredQuery = '', stale = new Set();

const typed = () => field.value.trim();

function take({ids = [], hint = '', error = null}) {
  if (answeredQuery !== (answeredQuery = typed())) found.reasons.clear();
  stale = new Set(found.reasons.keys());
  Object.assign(found, {ids: answeredQuery ? new Set(ids) : null, error, behind: false});
  explain(field, $('search-message'), error, hint);
  emit('found');
}

// explain says below a query's field what is wrong with it, or why it finds nothing.
export function explain(input, message, error, hint = '') {
  setText(message, error?.message ?? hint);
  message.classList.toggle('refusal', Boolean(error));
  Object.assign(input, {ariaInvalid: Boolean(error), ariaBusy: false});
}

export const searchAgain = scanner(() => typed() && ['search', {query: typed(), limit: 0}], take);

// searched resolves once what is typed has its answer.
export const searched = async () => answeredQuery === typed() || searchAgain();

export function clearSearch() {
  field.value = '';
  searchAgain();
  take({});
}

// askReasons fetches the reasons of the rows that are in sight.
export async function askReasons(ids) {
  const query = answeredQuery, wanted = ids.filter(id => found.ids.has(id) && (stale.delete(id) || !found.reasons.has(id)));
  if (!wanted.length) return;
  for (const id of wanted) found.reasons.set(id, found.reasons.get(id) ?? null);
  const {objects = []} = await call('search', {query, object: wanted, limit: wanted.length}).catch(() => ({}));
  if (query !== answeredQuery) return;
  for (const {id, property, value = ''} of objects) found.reasons.set(id, property ? {property, value} : null);
  emit('reasons');
}

field.addEventListener('input', () => {
  if (!typed()) return clearSearch();
  field.ariaBusy = true;
  searchAgain();
});

on('tree', () => {
  found.behind = found.ids !== null;
});
