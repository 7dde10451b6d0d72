// The list of problems, and the tabs that show it or the changes.

import {call, sparing} from './api.js';
import {refreshChanges} from './changes.js';
import {$, baseName, complain, h, toast} from './dom.js';
import {emit, model, select} from './model.js';

const mostProblems = 500;

let shownProblems, notices;

// locate selects the object that a problem is about, or else says where to look.
async function locate({file, line, column, elsewhere}) {
  const found = !elsewhere && await call('locate', {file, line, column}).catch(error => {
    if (error.code !== 'not-found') throw error;
  });
  if (!found) return toast(`Open ${file} at line ${line} in a text editor.`);
  select([found.id]);
  emit('frame', [model.byId.get(found.id)].filter(Boolean));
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
      h('small', {}, [baseName(p.file), p.line, p.column].filter(Boolean).join(':')))));
  if (problems.length > mostProblems) $('problems').append(h('p', {class: 'empty'}, '“levelio check” lists the others.'));
  if (!problems.length) $('problems').append(h('p', {class: 'empty'}, 'No problems.'));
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
setInterval(() => document.hidden || refreshProblems(), 1500); // nothing tells of a script's error, or of lines that have moved
