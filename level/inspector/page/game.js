// The game that "levelio edit" serves: which of its files have unsaved edits, and going from one to another.

import {call, writes} from './api.js';
import {$, complain, h} from './dom.js';
import {applyTyped} from './fields.js';
import {recallInTab, rememberInTab} from './memory.js';
import {emit, model, on, select} from './model.js';

// Served is false in an inspector of one level. File is the one of this page, if any.
export const game = {served: false, name: '', folder: '', file: '', unsaved: []};

// Each file's URL is relative to root.
export const root = `/${location.pathname.split('/')[1]}/`;

export const unsavedElsewhere = () => game.unsaved.filter(({file}) => file !== game.file);

let timer, asked = 0;

// refreshGame emits "game" if anything has changed.
export async function refreshGame() {
  const turn = ++asked, start = performance.now();
  clearTimeout(timer);
  const answer = await call('game').catch(() => ({})); // a banner tells of a game that has ended
  if (turn !== asked) return;
  timer = setTimeout(refreshGame, Math.max(1000, 20 * (performance.now() - start)));
  const before = JSON.stringify(game);
  if (JSON.stringify(Object.assign(game, answer)) !== before) emit('game');
}

export function startGame(file = '') {
  if (game.served) return;
  Object.assign(game, {served: true, file});
  refreshGame();
}

const writesDone = () => new Promise(function check(resolve) {
  if (writes.open) writes.addEventListener('done', () => check(resolve), {once: true});
  else resolve();
});

// go shows another file, once what is typed and on its way has been taken. The page there gets
// arrival, where "at" is the place of an object to select.
export async function go({file, url}, arrival = {}) {
  await applyTyped();
  await writesDone();
  rememberInTab(`arrival ${root}`, {file, ...arrival});
  location.assign(root + url);
}

// fileLink makes a link that also works in another tab.
export function fileLink(target, attributes, ...children) {
  const onclick = e => {
    if (e.ctrlKey || e.metaKey || e.shiftKey) return;
    e.preventDefault();
    go(target, target.arrival).catch(error => {
      e.target.closest('dialog')?.close();
      complain(error);
    });
  };
  return h('a', {href: root + target.url, onclick, ...attributes}, ...children);
}

// takeArrival returns, once, what go has left for this file.
function takeArrival() {
  const arrival = recallInTab(`arrival ${root}`);
  rememberInTab(`arrival ${root}`, {});
  return arrival.file === game.file ? arrival : {};
}

const selectionKey = () => `selection ${root}${game.file}`;

// arrive selects the object that the user came for, or else what they had selected when they left.
export async function arrive() {
  const {at, firstSteps} = takeArrival();
  if (firstSteps) emit('first-steps', firstSteps);
  if (at) {
    const found = await call('locate', at).catch(() => null); // the file may have changed since
    if (found) select([found.id]);
  } else {
    const ids = (recallInTab(selectionKey()).ids ?? []).filter(id => model.byId.has(id));
    if (ids.length) select(ids);
  }
  emit('reveal');
}

addEventListener('pagehide', () => {
  if (game.served && !model.loading) rememberInTab(selectionKey(), {ids: [...model.selection].slice(0, 5000)});
});

on('status', () => game.served ? refreshGame() : model.status.file && startGame(model.status.file));
on('game', () => {
  Object.assign($('show-files'), {hidden: false, ariaLabel: `${game.name}: the game’s files`, title: `The levels and prefabs in ${game.folder} (G)`});
  $('folder').textContent = game.folder;
  $('show-files').lastElementChild.textContent = game.name;
});
