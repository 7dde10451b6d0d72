// What Save will write, and the ways out when it can't.

import {call, sparing, write} from './api.js';
import {diffLines} from './diff.js';
import {$, baseName, complain, h, toast} from './dom.js';
import {on} from './model.js';
import {ask} from './picker.js';

const mostConflicts = 200;

let shown;

// download hands the user the level's file and each other edited one, as Save would write them.
export async function download() {
  for (const {name, data} of (await call('download')).files) {
    const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(data), c => c.charCodeAt(0))]));
    h('a', {href, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
}

// action makes a button that sends a request, if the user agrees to its question.
function action({id, label, question, verb, request, done}) {
  const onclick = async () => {
    if (question && !await ask(question, label)) return;
    await write(verb, request).then(() => done && toast(done), complain);
    refreshChanges(true);
  };
  return h('button', {id, class: 'outlined', onclick}, label);
}

function conflictOf({id, file, object, property, cause, base, mine, theirs}) {
  const spelled = value => value === undefined ? h('em', {}, 'nothing') : h('code', {}, value);
  const choice = (label, side, value) => h('div', {class: side},
    action({label, verb: 'settle', request: {conflict: id, side}}), (property || mine || theirs) && spelled(value));
  return h('div', {class: 'clash'},
    h('p', {}, h('b', {title: file}, [object || baseName(file), property].filter(Boolean).join(' · ')), ' ',
      h('span', {class: 'hint'}, cause, property && base !== undefined && `; it was ${base}`)),
    choice('Keep mine', 'mine', mine), choice('Take the file’s', 'theirs', theirs));
}

// adviceOn returns a sentence on the state of the files, and the buttons that suit it.
function adviceOn({files, seen, unsaved, conflicts, obstacle}) {
  const question = 'Drop all unsaved edits, and the undo history?';
  const discard = unsaved && action({id: 'discard', label: 'Discard my edits', question, verb: 'revert', done: 'Reloaded'});
  const copy = h('button', {id: 'download', class: 'outlined', onclick: () => download().catch(complain)}, 'Download');
  const names = files.filter(file => file.conflict).map(file => baseName(file.name)).join(', ');
  const force = {verb: 'save', request: {seen}, done: 'Saved'};
  if (!names) return obstacle ? [`This can’t be saved yet: ${obstacle}`, copy, discard] : ['Save will write this.', discard];
  if (files.every(file => file.missing || !file.conflict)) {
    return [`${names} was moved or deleted.`, action({...force, id: 'rewrite', label: 'Write it again'}), copy];
  }
  const overwrite = action({...force, id: 'overwrite', label: 'Overwrite', question: `Replace ${names}, and lose all that was changed there?`});
  if (conflicts) return ['Choose for each of these. All other changes on both sides are kept.', overwrite, discard];
  return [`Mend the file, and it is taken in: ${obstacle}`, ...unsaved ? [copy, overwrite] : []];
}

function changesOf(answer) {
  if (!answer.files.length) return [h('p', {class: 'empty'}, 'Save has nothing to write.')];
  const [advice, ...buttons] = adviceOn(answer), {conflicts = []} = answer;
  const troubled = answer.obstacle || answer.files.some(file => file.conflict);
  const heading = file => h('h3', {title: file.name}, file.conflict && !file.missing && 'What Overwrite would do to ', baseName(file.name));
  return [
    h('div', {class: 'actions'}, h('span', {class: troubled ? 'conflict' : 'hint'}, advice), buttons),
    ...conflicts.slice(0, mostConflicts).map(conflictOf),
    ...answer.files.filter(file => answer.unsaved || !file.conflict).flatMap(file => [heading(file), h('div', {class: 'diff'}, diffLines(file.diff))]),
  ];
}

export const refreshChanges = sparing(async () => {
  if ($('changes').hidden) return;
  const answer = await call('diff').catch(error => ({error: error.message}));
  const state = JSON.stringify([answer.seen, answer.conflicts, answer.obstacle, answer.error]);
  if (state !== shown) $('changes').replaceChildren(...answer.error ? [h('p', {class: 'empty'}, answer.error)] : changesOf(answer));
  shown = state;
  refreshChanges(); // nothing tells of a change on disk
});

on('status', () => refreshChanges(true));
