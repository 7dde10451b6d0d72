// What leads from the selected objects to their definitions.

import {call, write} from './api.js';
import {askForClass, askForTemplateFrom, declaresClasses} from './definition-forms.js';
import {openDefinitions} from './definitions.js';
import {complain, h, plural, toast} from './dom.js';
import {applyTyped} from './fields.js';
import {labelOf, model, select} from './model.js';
import {pick} from './picker.js';

// ensureClass declares a class that the game would refuse, and resolves to its name, or to undefined if the user leaves.
export async function ensureClass(name) {
  const all = await call('definitions');
  const known = all.classes.find(c => c.name.toLowerCase() === name.toLowerCase());
  return known?.name ?? (declaresClasses(all) ? askForClass({name}) : name);
}

async function changeClass(ids) {
  await applyTyped();
  const names = (await call('definitions')).classes.map(c => c.name);
  const what = ids.length > 1 ? plural(ids.length, 'object') : labelOf(model.byId.get(ids[0]));
  const picked = await pick(`Change the class of ${what}`, query => {
    const fits = names.filter(name => name.toLowerCase().includes(query.toLowerCase())).sort((a, b) => (b === query) - (a === query));
    return [...fits.map(name => ({label: name, value: name})), ...query && !names.includes(query) ? [{label: query, note: 'a new class', value: query}] : []];
  });
  const name = picked === 'group' ? picked : picked && await ensureClass(picked);
  if (!name) return;
  const {objects, undeclared} = await write('setClass', {object: ids, class: name});
  select(objects);
  if (undeclared) toast(`${name} doesn’t declare ${undeclared.join(', ')}. The values stay, under “undeclared”.`);
}

async function makeTemplate(id) {
  const name = await askForTemplateFrom(model.byId.get(id));
  if (name) toast(`Made template ${name}. Any object can take it, under “template”.`);
}

// definitionActions makes the buttons below the title of some objects' properties.
export function definitionActions(ids) {
  const node = () => model.byId.get(ids[0]), isOne = ids.length === 1;
  if (ids.includes(model.nodes[0]?.id) || isOne && node()?.class === 'instance') return '';
  const button = (id, label, title, action) => h('button', {id, class: 'link', title, onclick: () => action().catch(complain)}, label);
  return h('div', {class: 'actions defining'},
    isOne && node()?.class !== 'group' && button('show-class', 'Edit class', 'Its properties and their defaults', () => openDefinitions('class', node().class)),
    button('change-class', 'Change class', 'Every value is kept', () => changeClass(ids)),
    isOne && button('make-template', 'Make template', 'Share its values with other objects', () => makeTemplate(ids[0])));
}
