// The properties of the selection.

import {adder} from './adder.js';
import {call, writes} from './api.js';
import {definitionActions} from './definition-actions.js';
import {$, baseName, complain, h, keepChildren, plural, setText} from './dom.js';
import {applyTyped} from './fields.js';
import {labelOf, model, select} from './model.js';
import {RecordTable} from './records.js';
import {showReferrers} from './referrers.js';
import {Row} from './row.js';

const mostCompared = 500, pane = $('properties');

let sheet = null; // what is shown, for one selection
let wantedList = null; // the records that get the focus, once they are shown
let renaming = false, schemaRead = -Infinity, schemaEdits;

function newSheet(selection) {
  const objects = [...selection];
  const parts = {
    selection, objects, rows: new Map(), states: new Map(), headings: new Map(), tables: new Map(),
    title: h('h2'), path: h('p', {class: 'path'}), place: h('p', {class: 'hint'}),
    list: h('div'), text: h('pre', {class: 'text', 'aria-label': 'The element’s text'}), adder: adder(objects),
  };
  const referrers = h('section', {class: 'referrers', 'aria-label': 'What refers to it'});
  pane.replaceChildren(h('header', {}, parts.title, parts.path, parts.place, definitionActions(objects)), parts.list, parts.text, parts.adder, referrers);
  if (objects.length === 1) showReferrers(objects[0], referrers);
  return parts;
}

const refreshQuietly = () => refreshSheet().catch(() => {}); // the banner says why the game doesn't answer

// recordTable shows the list or the map that a property is the length or the keys of.
function recordTable(extent, parts) {
  const {name} = extent.items;
  if (!sheet.tables.has(name)) sheet.tables.set(name, new RecordTable(sheet.objects, name, refreshQuietly, () => show(sheet.answer)));
  sheet.tables.get(name).show(extent, parts);
  return sheet.tables.get(name);
}

function show(answer) {
  const {objects, rows, states, headings, around} = sheet, several = objects.length > 1;
  setText(sheet.title, several ? plural(objects.length, 'object') : labelOf(answer));
  setText(sheet.path, several ? '' : answer.path);
  const shared = `What ${objects.length > mostCompared ? `the first ${mostCompared}` : 'they'} have in common. A change goes to all.`;
  const place = model.byId.get(answer.id)?.spawned ? 'Spawned by play, and never saved' : baseName(answer.position) ?? '';
  setText(sheet.place, several ? shared : place);
  sheet.place.title = answer.position ?? '';
  setText(sheet.text, several ? '' : answer.text?.trim().slice(0, 5000) ?? '');
  sheet.adder.hidden = !answer.open && !sheet.adder.matches('.typed');

  const filter = $('filter').value.trim().toLowerCase(), wanted = [];
  const parts = new Map(answer.properties.map(p => [p.name, p]));
  let group = '', table = null;
  for (const p of answer.properties) {
    if (table && !p.name.startsWith(`${table.name}.`)) table = null;
    if (table && !table.asRows) continue;
    const typed = (rows.get(p.name) ?? sheet.tables.get(p.items?.name))?.element.querySelector('.typed');
    if (!p.name.toLowerCase().includes(filter) && !typed || several && p.name === 'name') continue;
    const own = p.name === 'name' || p.name === 'template' ? '' : p.class ?? (answer.open ? answer.class : 'undeclared');
    if (own !== group) {
      if (!headings.has(p.name + own)) headings.set(p.name + own, h('h3', {}, own));
      wanted.push(headings.get(p.name + own));
      group = own;
    }
    if (p.items && !table) {
      table = recordTable(p, parts);
      wanted.push(table.element);
      if (!table.asRows && !p.problem) continue;
    }
    if (!rows.has(p.name)) rows.set(p.name, new Row(objects, p.name));
    const state = JSON.stringify([p, answer.formatTemplate]) + around;
    if (states.get(p.name) !== state) rows.get(p.name).show({...p, formatTemplate: answer.formatTemplate});
    states.set(p.name, state);
    wanted.push(rows.get(p.name).element);
  }
  keepChildren(sheet.list, wanted);
}

// leave resolves to whether the sheet may make way. With a text that is refused it stays, and
// its objects are selected again, unless they are gone.
async function leave() {
  try {
    await applyTyped(pane);
    return true;
  } catch (error) {
    const present = sheet.objects.every(id => model.byId.has(id));
    complain(present ? error : new Error('What you typed was not taken, since its object is gone.'));
    if (present) select(sheet.objects);
    else for (const field of pane.querySelectorAll('.typed')) field.abandon();
    return !present;
  }
}

// refreshSchema resolves to whether it has read the classes and templates again.
export async function refreshSchema() {
  const edits = `${model.status.undo} ${model.status.redo}`;
  if (performance.now() - schemaRead < 2000 && edits === schemaEdits) return false;
  model.schema = await call('schema');
  [schemaRead, schemaEdits] = [performance.now(), edits];
  return true;
}

// refreshSheet reads the selection's values, and resolves to whether they have changed.
export async function refreshSheet() {
  const isShown = ids => sheet?.objects.length === ids.size && [...ids].every((id, i) => id === sheet.objects[i]);
  if (sheet?.selection !== model.selection && isShown(model.selection)) sheet.selection = model.selection;
  if (sheet && sheet.selection !== model.selection && !await leave()) return true;
  const {selection} = model, done = writes.done;
  if (!selection.size) {
    if (sheet) pane.replaceChildren(h('p', {class: 'empty'}, 'Select an object in the tree or in the view.'));
    sheet = null;
    return false;
  }
  await refreshSchema();
  let answer;
  try {
    answer = await call('properties', {object: [...selection].slice(0, mostCompared)});
  } catch (error) {
    if (error.code === 'not-found') return true; // the next sync takes it out of the selection
    throw error;
  }
  if (selection !== model.selection) return true;
  if (sheet?.selection !== selection) {
    if (pane.querySelector('.typed')) return true; // typed while the answer was on its way
    sheet = newSheet(selection);
  } else if (writes.open || writes.done !== done) {
    return true; // it may be from before the user's last change
  }
  sheet.around = JSON.stringify([model.schema.templates, model.status, done]); // what else a row depends on
  const state = JSON.stringify(answer) + sheet.around, changed = state !== sheet.state;
  if (changed) show(answer);
  Object.assign(sheet, {answer, state});
  if (renaming) editName();
  if (wantedList) showList(wantedList);
  return changed;
}

export function editName() {
  renaming = model.selection.size === 1 && sheet?.selection !== model.selection;
  if (renaming || model.selection.size !== 1) return;
  $('filter').value = '';
  show(sheet.answer);
  sheet.rows.get('name').holder.querySelector('textarea').select();
}

// showList gives the focus to a list of records of the selection.
export function showList(name) {
  wantedList = sheet?.selection === model.selection ? null : name;
  if (wantedList) return;
  $('filter').value = '';
  show(sheet.answer);
  sheet.tables.get(name)?.focus();
}

$('filter').oninput = () => sheet && show(sheet.answer);
