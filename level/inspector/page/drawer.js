// The list of problems, and the diff that Save will write.

import {call, sparing, write} from './api.js';
import {diffLines} from './diff.js';
import {$, complain, h, setText, toast} from './dom.js';
import {emit, model, on, select} from './model.js';

const mostProblems = 500;

let shownProblems, shownChanges, notices;

async function locate({file, line, column}) {
  const {id} = await call('locate', {file, line, column});
  select([id]);
  emit('frame', [model.byId.get(id)].filter(Boolean));
}

const refreshProblems = sparing(async () => {
  const {problems} = await call('problems').catch(() => ({}));
  if (!problems) return void (notices = null);
  if (shownProblems === (shownProblems = JSON.stringify(problems))) return;
  const count = $('show-problems').querySelector('.count');
  count.textContent = problems.length || '';
  count.dataset.severity = ['error', 'warning', 'note'].find(severity => problems.some(p => p.severity === severity)) ?? '';
  $('problems').replaceChildren(...problems.slice(0, mostProblems).map(p =>
    h('button', {class: 'problem', title: p.file, disabled: !p.line, onclick: () => locate(p).catch(complain)},
      h('b', {'data-severity': p.severity}, p.severity), h('span', {}, p.message),
      h('small', {}, [p.file?.split(/[\\/]/).at(-1), p.line, p.column].filter(Boolean).join(':')))));
  if (problems.length > mostProblems) $('problems').append(h('p', {class: 'empty'}, '“levelio check” lists the others.'));
  if (!problems.length) $('problems').append(h('p', {class: 'empty'}, 'No problems.'));
});

function settle(verb, request, message) {
  write(verb, request).then(() => toast(message), complain).finally(() => refreshChanges(true));
}

function changesOf({files, seen}) {
  if (!files.length) return [h('p', {class: 'empty'}, 'Save has nothing to write.')];
  const discard = h('button', {
    class: 'outlined',
    onclick: () => confirm('Drop all unsaved edits, and the undo history?') && settle('revert', {}, 'Reloaded'),
  }, 'Discard my edits');
  const actions = files.some(file => file.conflict)
    ? h('div', {class: 'actions conflict'}, h('span', {}, 'Someone else has changed this. Overwriting loses the lines marked “-”.'),
      h('button', {id: 'overwrite', class: 'outlined', onclick: () => settle('save', {seen}, 'Saved')}, 'Overwrite'), discard)
    : h('div', {class: 'actions'}, h('span', {class: 'hint'}, 'Save will write this.'), discard);
  return [actions, ...files.flatMap(file => [h('h3', {}, file.name), h('div', {class: 'diff'}, diffLines(file.diff))])];
}

const refreshChanges = sparing(async () => {
  if ($('changes').hidden) return;
  const answer = await call('diff').catch(error => ({error: error.message}));
  if (shownChanges !== (shownChanges = answer.seen ?? answer.error)) {
    $('changes').replaceChildren(...answer.error ? [h('p', {class: 'empty'}, answer.error)] : changesOf(answer));
  }
  refreshChanges(); // nothing tells of a change on disk
});

// openDrawer shows "problems" or "changes", or with anything else neither.
export function openDrawer(name) {
  for (const page of ['problems', 'changes']) {
    $(page).hidden = page !== name;
    $(`show-${page}`).ariaExpanded = page === name;
  }
  if (name === 'problems') refreshProblems(true);
  refreshChanges(true);
}

// noticed takes a text that changes whenever the problems may have.
export function noticed(latest) {
  if (notices !== (notices = latest)) refreshProblems();
}

for (const page of ['problems', 'changes']) $(`show-${page}`).onclick = () => openDrawer($(page).hidden && page);
$('stale').lastElementChild.onclick = () => openDrawer(model.status.stale === 'conflict' ? 'changes' : 'problems');

on('status', () => {
  const {stale} = model.status;
  setText($('stale').firstElementChild, stale === 'conflict'
    ? 'A file that has unsaved edits here was changed on disk.'
    : 'A changed file can’t be loaded. This is the level as it last was.');
  $('stale').hidden = !stale;
  refreshChanges(true);
});
