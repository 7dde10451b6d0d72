// The toolbars' commands, and the keys that work everywhere.

import {call, write} from './api.js';
import {$, complain, setText, toast} from './dom.js';
import {openDrawer} from './drawer.js';
import {emit, labelOf, model, on, select, selected, topmost} from './model.js';
import {pick} from './picker.js';
import {editName} from './sheet.js';

async function save() {
  const field = document.activeElement;
  field.dispatchEvent(new Event('apply')); // what is being typed belongs to the save
  try {
    await write('save');
    toast('Saved');
  } catch (error) {
    if (error.code === 'conflict') openDrawer('changes');
    throw error;
  }
}

async function add() {
  const parent = selected().at(-1) ?? model.nodes[0];
  const {classes} = await call('schema');
  const names = [...new Set([...classes, ...model.nodes.slice(1).map(node => node.class), 'group', 'instance'])].sort();
  const name = await pick(`Add an object to ${labelOf(parent)}`, query => {
    const fits = names.filter(name => name.toLowerCase().includes(query.toLowerCase()));
    const other = query && !names.includes(query) ? [{label: query, note: 'a new class', value: query}] : [];
    return [...fits.sort((a, b) => (b === query) - (a === query)).map(name => ({label: name, value: name})), ...other];
  });
  if (name === undefined) return;
  const values = {};
  if (name === 'instance') {
    values.file = await pick('The prefab’s file, from the level’s folder', query => query ? [{label: query, value: query}] : []);
    if (values.file === undefined) return;
  }
  select([(await write('spawn', {parent: parent.id, class: name, values})).id]);
}

async function duplicate() {
  const {objects} = await write('duplicate', {object: [...model.selection]});
  select(objects.map(o => o.id));
}

async function remove() {
  const gone = topmost(selected()), last = gone.at(-1);
  const stays = node => !model.selection.has(node.id), siblings = last?.parent?.children ?? [];
  const next = siblings.slice(last?.index).find(stays) ?? siblings.findLast(stays) ?? last?.parent;
  await write('remove', {object: [...model.selection]});
  if (next) select([next.id]);
}

const commands = {
  save, add, duplicate, remove,
  undo: () => write('undo'),
  redo: () => write('redo'),
  reset: () => write('reset'),
  help: async () => $('keys').showModal(),
};

for (const [id, command] of Object.entries(commands)) $(id).onclick = () => command().catch(complain);
$('keys').querySelector('button').onclick = () => $('keys').close();

on('status', () => {
  const {level, undo, redo, unsaved} = model.status, name = level.split(/[\\/]/).at(-1);
  document.title = `${unsaved ? '● ' : ''}${name} – Inspector`;
  Object.assign($('level'), {textContent: name, title: level});
  setText($('saved'), unsaved ? 'unsaved edits' : '');
  $('undo').disabled = !undo;
  $('redo').disabled = !redo;
  $('save').classList.toggle('primary', unsaved);
});

on('selection', () => {
  $('duplicate').disabled = $('remove').disabled = !model.selection.size || model.selection.has(model.nodes[0]?.id);
});

const run = id => () => commands[id]().catch(complain);
const press = id => () => $(id).click();

const historyKeys = {'ctrl+z': run('undo'), 'ctrl+shift+z': run('redo'), 'ctrl+y': run('redo')};
const plainKeys = {
  'ctrl+d': press('duplicate'), delete: press('remove'), backspace: press('remove'), insert: press('add'),
  f2: editName, '/': () => $('search').select(), '?': press('help'),
  f: press('frame'), a: () => emit('frame', model.nodes),
  ...Object.fromEntries([0, 1, 2].map(i => [i + 1, () => $('sides').children[i]?.click()])),
};

document.addEventListener('keydown', e => {
  if (e.defaultPrevented || e.isComposing || !e.key || document.querySelector('dialog[open]')) return;
  const control = e.ctrlKey || e.metaKey;
  const key = `${control ? 'ctrl+' : ''}${control && e.shiftKey ? 'shift+' : ''}${e.altKey ? 'alt+' : ''}${e.key.toLowerCase()}`;
  // A field keeps its own undo until its text is applied.
  const typing = e.target.matches('.typed, [type=search], [type=number], .new input');
  const inControl = e.target.matches('input, textarea, select, #sheet *, #drawer *');
  const action = key === 'ctrl+s' ? run('save') : !typing && historyKeys[key] || !inControl && plainKeys[key];
  if (action) {
    e.preventDefault();
    action();
  }
});
