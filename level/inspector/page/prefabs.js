// Picking a prefab, going from an instance to its prefab, and the way back.

import {call} from './api.js';
import {$, baseName, complain, toast} from './dom.js';
import {game, go, root} from './game.js';
import {recallInTab, rememberInTab} from './memory.js';
import {on, selected} from './model.js';
import {pick} from './picker.js';

// pickPrefab resolves to the text for an instance's file, or to undefined. An inspector of one
// level knows no other files, so there it is typed.
export async function pickPrefab() {
  if (!game.served) return pick('The prefab’s file, from the level’s folder', query => query ? [{label: query, value: query}] : []);
  const patience = setTimeout(toast, 500, 'Looking for the game’s prefabs…');
  const {prefabs} = await call('prefabs').finally(() => clearTimeout(patience));
  if (!prefabs.length) return void toast(`There is no prefab to add here. Make one under “${game.name}”, at the top left.`);
  return pick('Add an instance of a prefab', query => prefabs
    .filter(({file}) => query.toLowerCase().split(/\s+/).every(word => file.toLowerCase().includes(word)))
    .map(({file, reference, broken}) => ({label: file, note: broken && 'doesn’t load', value: reference})));
}

// The trail has the files that instances have led through in this tab, and last the one that they led to.
const trailKey = `trail ${root}`;

function trailToHere() {
  const {files = []} = recallInTab(trailKey);
  return files.slice(0, files.findIndex(({file}) => file === game.file) + 1);
}

const hasPrefab = node => node.inPrefab || node.class.toLowerCase() === 'instance';

async function openPrefab(node) {
  const {at, ...prefab} = await call('prefab', {object: node.id});
  const here = {file: game.file, url: location.pathname.slice(root.length)};
  rememberInTab(trailKey, {files: [...trailToHere().slice(0, -1), here, prefab]});
  await go(prefab, {at});
}

function offer() {
  const nodes = selected();
  $('open-prefab').hidden = !game.served || nodes.length !== 1 || !hasPrefab(nodes[0]);
}

$('open-prefab').onclick = () => $('open-prefab').hidden || openPrefab(selected()[0]).catch(complain);
for (const event of ['selection', 'tree', 'game']) on(event, offer);

on('game', () => {
  const trail = trailToHere(), from = trail.at(-2);
  if (!trail.length) rememberInTab(trailKey, {});
  $('back').hidden = !from;
  if (!from) return;
  const title = `Back to ${from.file}`;
  Object.assign($('back'), {title, ariaLabel: title, onclick: () => go(from).catch(complain)});
  $('back').lastElementChild.textContent = baseName(from.file);
});
