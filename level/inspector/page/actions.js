// The toolbars' commands, and the keys that work everywhere.

import {call, write} from './api.js';
import {ensureClass} from './definition-actions.js';
import {$, complain, plural, setText, toast} from './dom.js';
import {openDrawer} from './drawer.js';
import {applyTyped} from './fields.js';
import {game, refreshGame} from './game.js';
import {emit, labelOf, model, on, select, selected, topmost} from './model.js';
import {pick} from './picker.js';
import {pickPrefab} from './prefabs.js';
import {editName} from './sheet.js';
import {below} from './stage.js';

let added = null; // the last Add's parent, and the selection that it made

async function save() {
  try {
    toast((await write(game.served ? 'saveall' : 'save')).wrote ? 'Saved' : 'There was nothing to save.');
  } catch (error) {
    if (error.code !== 'conflict') throw error;
    openDrawer('changes');
    toast('Nothing was saved. “Changes” says why, and what you can do.', true);
  } finally {
    if (game.served) refreshGame();
  }
}

async function add() {
  const parent = model.selection === added?.selection ? added.parent : selected().at(-1) ?? model.nodes[0];
  const {classes} = await call('schema');
  const names = [...new Set([...classes, ...model.nodes.slice(1).map(node => node.class), 'group', 'instance'])].sort();
  const picked = await pick(`Add an object to ${labelOf(parent)}`, query => {
    const fits = names.filter(name => name.toLowerCase().includes(query.toLowerCase()));
    const other = query && !names.includes(query) ? [{label: query, note: 'a new class', value: query}] : [];
    return [...fits.sort((a, b) => (b === query) - (a === query)).map(name => ({label: name, value: name})), ...other];
  });
  const name = picked === undefined || names.includes(picked) ? picked : await ensureClass(picked);
  if (name === undefined) return;
  const values = {};
  if (name === 'instance') {
    values.file = await pickPrefab();
    if (values.file === undefined) return;
  }
  select([(await write('spawn', {parent: parent.id, class: name, values, placed: true})).id]);
  added = {parent, selection: model.selection};
  emit('reveal');
}

async function duplicate() {
  const {objects} = await write('duplicate', {object: [...model.selection]});
  select(objects.map(o => o.id));
}

async function remove() {
  const gone = topmost(selected()), inside = gone.reduce((sum, node) => sum + [...below(node)].length - 1, 0);
  const ids = model.selection;
  await write('remove', {object: [...ids]});
  select([...model.selection].filter(id => !ids.has(id))); // another may have been chosen meanwhile
  const what = gone.length > 3 ? plural(gone.length, 'object') : gone.map(labelOf).join(', ');
  toast(`Removed ${what}${inside ? `, with ${plural(inside, 'object')} inside` : ''}. Ctrl+Z takes that back.`);
}

// replay says what it has done and shows where, since the edit may have been made in another tab.
async function replay(verb, done) {
  const {edit, objects = []} = await write(verb);
  toast(`${done}: ${edit}`);
  if (!objects.length || objects.length === model.selection.size && objects.every(id => model.selection.has(id))) return;
  select(objects);
  emit('reveal');
}

const commands = {
  save, add, duplicate, remove,
  undo: () => replay('undo', 'Undone'),
  redo: () => replay('redo', 'Redone'),
  reset: () => write('reset'),
};

// What is being typed comes before a command.
const run = id => () => applyTyped().then(commands[id]).catch(complain);

for (const id of Object.keys(commands)) $(id).onclick = run(id);
$('help').onclick = () => $('keys').showModal();
$('keys').querySelector('button').onclick = () => $('keys').close();

on('status', () => {
  const {undo, redo, undoes = '', redoes = ''} = model.status;
  const label = (button, count, text, keys) => Object.assign(button, {disabled: !count, ariaLabel: text, title: `${text} (${keys})`});
  label($('undo'), undo, undoes ? `Undo: ${undoes}` : 'Undo', 'Ctrl+Z');
  label($('redo'), redo, redoes ? `Redo: ${redoes}` : 'Redo', 'Ctrl+Shift+Z');
  setText($('undo').lastElementChild, undoes);
});

on('selection', () => {
  $('duplicate').disabled = $('remove').disabled = !model.selection.size || model.selection.has(model.nodes[0]?.id);
});

const press = id => () => $(id).click();

const historyKeys = {'ctrl+z': run('undo'), 'ctrl+shift+z': run('redo'), 'ctrl+y': run('redo')};
const objectKeys = {delete: press('remove'), backspace: press('remove')};
const plainKeys = {
  'ctrl+d': press('duplicate'), insert: press('add'),
  f2: editName, '/': () => $('search').select(), '?': press('help'),
  g: press('show-files'), o: press('open-prefab'), t: press('show-table'),
  f: press('frame'), a: () => emit('frame', model.nodes),
  ...Object.fromEntries([0, 1, 2].map(i => [i + 1, () => $('sides').children[i]?.click()])),
};

document.addEventListener('keydown', e => {
  if (e.defaultPrevented || e.isComposing || !e.key || document.querySelector('dialog[open]')) return;
  const control = e.ctrlKey || e.metaKey;
  const key = `${control ? 'ctrl+' : ''}${control && e.shiftKey ? 'shift+' : ''}${e.altKey ? 'alt+' : ''}${e.key.toLowerCase()}`;
  if (document.body.matches('.no-level') && !['ctrl+s', '?', 'g'].includes(key)) return;
  // A field keeps its own undo until its text is applied.
  const typing = e.target.matches('.typed, [type=search], [type=number], .new input');
  const inControl = e.target.matches('input, textarea, select, #sheet *, #drawer *');
  const onObjects = e.target.matches('#tree, #view') && !e.repeat;
  const action = key === 'ctrl+s' ? run('save') : !typing && historyKeys[key] || onObjects && objectKeys[key] || !inControl && plainKeys[key];
  if (action) {
    e.preventDefault();
    action();
  }
});
