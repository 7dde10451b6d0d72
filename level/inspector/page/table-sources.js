// What the table's rows are: the objects of a class, or the templates.

import {call, newGesture, write} from './api.js';
import {$} from './dom.js';
import {isNamed, model, select} from './model.js';
import {showList} from './sheet.js';

// isA reports whether a class is another, or extends that.
export function isA(name, ancestor) {
  while (name !== undefined && name !== ancestor) name = parentOf(name);
  return name !== undefined;
}

export const parentOf = name => Object.hasOwn(model.schema.extends ?? {}, name) ? model.schema.extends[name] : undefined;

export const objectRows = name => ({
  noun: 'object',
  request: {class: name},
  keysOf: answer => answer.ids ?? [],
  exists: id => model.byId.has(id) && isA(model.byId.get(id).class, name),
  read: async (ids, columns) => (await call('cells', {object: ids, columns})).rows.map(row => [row.id, row.cells]),
  selection: () => model.selection,
  select,
  placeholder(id, column) {
    const node = model.byId.get(id);
    return column.name === 'name' && node && !isNamed(node) ? node.about || node.class : '';
  },
  choices: (id, column) => call('get', {object: id, property: column.name}).then(p => p.choices, () => column.choices),
  change: (ids, column, verb, request) => write(verb, {object: ids, property: column.name, ...request}),
  paste: cells => write('setCells', {cells: cells.map(({key, column, value}) => ({object: key, property: column.name, value}))}),
  open(id, column) {
    if (model.selection.size !== 1 || !model.selection.has(id)) select([id]);
    if ($('table').matches('.wide')) $('table-wide').click();
    showList(column.name);
  },
});

export function templateRows() {
  let selection = new Set(), last = Promise.resolve(), newest;

  // Changes of several templates are one gesture, which is taken back if one of them is refused.
  async function changeAll(changes, gesture = newGesture()) {
    for (const [i, {key, column, value}] of changes.entries()) {
      const request = {template: key, property: column.name, gesture};
      try {
        await (value === undefined ? write('unsetTemplate', request) : write('setTemplate', {...request, value}));
      } catch (error) {
        if (i) await write('cancel', {gesture});
        throw error;
      }
    }
  }

  // inOrder leaves out a step of a drag that a later one has overtaken.
  function inOrder(changes, gesture) {
    const own = newest = {gesture};
    return last = last.catch(() => {}).then(() => gesture && newest !== own && newest.gesture === gesture || changeAll(changes, gesture));
  }

  return {
    noun: 'template',
    request: {templates: true},
    keysOf: answer => answer.names ?? [],
    exists: name => model.schema.templates.includes(name),
    read: async (names, columns) => (await call('cells', {template: names, columns})).rows.map(row => [row.name, row.cells]),
    selection: () => selection,
    select: names => void (selection = new Set(names)),
    choices: (name, column) => column.choices,
    change: (names, column, verb, {value, gesture} = {}) => inOrder(names.map(key => ({key, column, value})), gesture),
    paste: cells => inOrder(cells),
  };
}
