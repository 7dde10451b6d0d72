// What Save will write, and the ways out when it can't.

import {call, sparing, write} from './api.js';
import {diffLines} from './diff.js';
import {$, baseName, complain, h, toast} from './dom.js';
import {fileLink, game, refreshGame, root} from './game.js';
import {on} from './model.js';
import {ask} from './picker.js';

const mostConflicts = 200;

let shown;

// download hands the user the level's file and each other edited one, as Save would write them.
export async function download(page) {
  for (const {name, data} of (await call('download', {}, page)).files) {
    const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(data), c => c.charCodeAt(0))]));
    h('a', {href, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
}

// action makes a button that sends a request, if the user agrees to its question. Page is as for call.
function action(page, {id, label, question, verb, request, done}) {
  const onclick = async () => {
    if (question && !await ask(question, label)) return;
    await write(verb, request, page).then(() => done && toast(done), complain);
    if (game.served) refreshGame();
    refreshChanges(true);
  };
  return h('button', {id: !page && id, 'data-action': id, class: 'outlined', onclick}, label);
}

function conflictOf(page, {id, file, object, property, cause, base, mine, theirs}) {
  const spelled = value => value === undefined ? h('em', {}, 'nothing') : h('code', {}, value);
  const choice = (label, side, value) => h('div', {class: side},
    action(page, {label, verb: 'settle', request: {conflict: id, side}}), (property || mine || theirs) && spelled(value));
  return h('div', {class: 'clash'},
    h('p', {}, h('b', {title: file}, [object || baseName(file), property].filter(Boolean).join(' · ')), ' ',
      h('span', {class: 'hint'}, cause, property && base !== undefined && `; it was ${base}`)),
    choice('Keep mine', 'mine', mine), choice('Take the file’s', 'theirs', theirs));
}

// adviceOn returns a sentence on the state of the files, and the buttons that suit it.
function adviceOn({files, seen, unsaved, conflicts, obstacle}, {page, file, clashing}) {
  const where = file && files.length ? ` in ${files.map(({name}) => baseName(name)).join(', ')}` : '';
  const question = `Drop all unsaved edits${where}, and the undo history?`;
  const discard = unsaved && action(page, {id: 'discard', label: 'Discard my edits', question, verb: 'revert', done: 'Reloaded'});
  const copy = h('button', {id: !page && 'download', class: 'outlined', onclick: () => download(page).catch(complain)}, 'Download');
  const names = files.filter(file => file.conflict).map(file => baseName(file.name)).join(', ');
  const force = {verb: 'save', request: {seen}, done: 'Saved'};
  if (!names) return obstacle ? [`This can’t be saved yet: ${obstacle}`, copy, discard] : [clashing ? 'This can be saved only by itself.' : 'Save will write this.', discard];
  if (files.every(file => file.missing || !file.conflict)) {
    return [`${names} was moved or deleted.`, action(page, {...force, id: 'rewrite', label: 'Write it again'}), copy];
  }
  const overwrite = action(page, {...force, id: 'overwrite', label: 'Overwrite', question: `Replace ${names}, and lose all that was changed there?`});
  if (conflicts) return ['Choose for each of these. All other changes on both sides are kept.', overwrite, discard];
  return [`Mend the file, and it is taken in: ${obstacle}`, ...unsaved ? [copy, overwrite] : []];
}

// changesOf shows one level's diff. In a game, level has its file, the URL of its page unless that is
// this one, why it can't be saved, whether it is one of several, whether it clashes with another,
// and the files whose diffs stand above.
function changesOf(answer, level = {}) {
  const {page, failure, oneOfSeveral, repeats = []} = level, {conflicts = []} = answer;
  if (!answer.files.length && !failure) return [h('p', {class: 'empty'}, 'Save has nothing to write.')];
  const [advice, ...buttons] = adviceOn(answer, level);
  const troubled = failure || answer.obstacle || answer.files.some(file => file.conflict);
  const alone = oneOfSeveral && !troubled && action(page, {id: 'save-alone', label: 'Save only this', verb: 'save', done: `Saved ${level.file}`});
  const diffOf = file => repeats.includes(file) ? h('p', {class: 'repeat hint'}, 'As above.') : h('div', {class: 'diff'}, diffLines(file.diff));
  const heading = file => h('h3', {title: file.name}, file.conflict && !file.missing && 'What Overwrite would do to ', baseName(file.name));
  return [
    h('div', {class: 'actions'}, h('span', {class: troubled ? 'conflict' : 'hint'}, failure ? `Save will fail: ${failure}` : advice), alone, buttons),
    ...conflicts.slice(0, mostConflicts).map(conflict => conflictOf(page, conflict)),
    ...answer.files.filter(file => answer.unsaved || !file.conflict).flatMap(file => [heading(file), diffOf(file)]),
  ];
}

// withoutCopies marks the diffs that an earlier level has too, since each holds a copy of the unsaved
// definitions, and leaves out a level that has nothing else. Those that were edited come first, from this page's on.
function withoutCopies(levels) {
  const seen = new Set();
  const isRepeat = file => !file.conflict && seen.size === seen.add(file.diff).size;
  const rank = ({file}) => 2 * game.unsaved.some(edited => edited.file === file) + (file === game.file);
  return levels.toSorted((a, b) => rank(b) - rank(a))
    .map(level => ({...level, repeats: level.diff.files.filter(isRepeat)}))
    .filter(({diff, repeats, failure}) => failure || !repeats.length || repeats.length < diff.files.length);
}

// changesOfGame shows each level's diff, under its name unless there is only this page's.
function changesOfGame({levels: all, clashes = []}) {
  const levels = withoutCopies(all), oneOfSeveral = levels.length > 1;
  if (!levels.length) return changesOf({files: []});
  const clashOf = ({file, levels}) => h('p', {class: 'conflict'},
    `${levels.join(' and ')} change the same thing in ${baseName(file)}. Save only one of them, and then choose for the other.`);
  return [...clashes.map(clashOf), ...levels.map(({file, url, diff, failure, repeats}) => {
    const page = file === game.file ? '' : root + url, clashing = clashes.some(clash => clash.levels.includes(file));
    return h('div', {'data-level': file},
      (page || oneOfSeveral) && h('p', {class: 'level'}, 'Edited in ', page ? fileLink({file, url}, {}, file) : file),
      changesOf(diff, {file, page, failure, oneOfSeveral, clashing, repeats}));
  })];
}

export const refreshChanges = sparing(async () => {
  if ($('changes').hidden) return;
  const answer = await call(game.served ? 'changes' : 'diff').catch(error => ({error: error.message}));
  const state = JSON.stringify([answer, game.unsaved.map(({file}) => file)], (key, value) => key === 'files' ? undefined : value); // "seen" stands for them
  const show = answer.levels ? changesOfGame : changesOf;
  if (state !== shown) $('changes').replaceChildren(...answer.error ? [h('p', {class: 'empty'}, answer.error)] : show(answer));
  shown = state;
  refreshChanges(); // nothing tells of a change on disk
});

on('status', () => refreshChanges(true));
on('game', () => refreshChanges(true));
