// The properties of the selection.

import {adder} from './adder.js';
import {call, writes} from './api.js';
import {$, baseName, complain, h, plural, setText} from './dom.js';
import {applyTyped} from './fields.js';
import {labelOf, model, select} from './model.js';
import {Row} from './row.js';

const mostCompared = 500, pane = $('properties');

let sheet = null; // what is shown, for one selection
let renaming = false, schemaRead = -Infinity;

function newSheet(selection) {
  const objects = [...selection];
  const parts = {
    selection, objects, rows: new Map(), states: new Map(), headings: new Map(),
    title: h('h2'), path: h('p', {class: 'path'}), place: h('p', {class: 'hint'}),
    list: h('div'), text: h('pre', {class: 'text', 'aria-label': 'The element’s text'}), adder: adder(objects),
  };
  pane.replaceChildren(h('header', {}, parts.title, parts.path, parts.place), parts.list, parts.text, parts.adder);
  return parts;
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
  let group = '';
  for (const p of answer.properties) {
    const typed = rows.get(p.name)?.element.querySelector('.typed');
    if (!p.name.toLowerCase().includes(filter) && !typed || several && p.name === 'name') continue;
    const own = p.name === 'name' || p.name === 'template' ? '' : p.class ?? (answer.open ? answer.class : 'undeclared');
    if (own !== group) {
      if (!headings.has(p.name + own)) headings.set(p.name + own, h('h3', {}, own));
      wanted.push(headings.get(p.name + own));
      group = own;
    }
    if (!rows.has(p.name)) rows.set(p.name, new Row(objects, p.name));
    const state = JSON.stringify([p, answer.formatTemplate]) + around;
    if (states.get(p.name) !== state) rows.get(p.name).show({...p, formatTemplate: answer.formatTemplate});
    states.set(p.name, state);
    wanted.push(rows.get(p.name).element);
  }
  // Elements that stay are not moved, which would take their focus.
  const kept = new Set(wanted);
  for (const element of [...sheet.list.children]) if (!kept.has(element)) element.remove();
  let next = sheet.list.firstElementChild;
  for (const element of wanted) {
    if (element === next) next = next.nextElementSibling;
    else sheet.list.insertBefore(element, next);
  }
}

// leave resolves to whether the sheet may make way. With a text that is refused it stays, and
// its objects are selected again, unless they are gone.
async function leave() {
  try {
    await applyTyped();
    return true;
  } catch (error) {
    const present = sheet.objects.every(id => model.byId.has(id));
    complain(present ? error : new Error('What you typed was not taken, since its object is gone.'));
    if (present) select(sheet.objects);
    else for (const field of pane.querySelectorAll('.typed')) field.abandon();
    return !present;
  }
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
  if (performance.now() - schemaRead > 2000) {
    model.schema = await call('schema');
    schemaRead = performance.now();
  }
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
  return changed;
}

export function editName() {
  renaming = model.selection.size === 1 && sheet?.selection !== model.selection;
  if (renaming || model.selection.size !== 1) return;
  $('filter').value = '';
  show(sheet.answer);
  sheet.rows.get('name').holder.querySelector('textarea').select();
}

$('filter').oninput = () => sheet && show(sheet.answer);
