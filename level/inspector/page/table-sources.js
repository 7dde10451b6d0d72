// What the table's rows are: the objects of a class, or the templates.

import {call, write} from './api.js';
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
  let selection = new Set();
  const set = (cells, gesture) => write('setCells', {cells: cells.map(({key, column, value}) => ({template: key, property: column.name, value})), gesture});
  return {
    noun: 'template',
    request: {templates: true},
    keysOf: answer => answer.names ?? [],
    exists: name => model.schema.templates.includes(name),
    read: async (names, columns) => (await call('cells', {template: names, columns})).rows.map(row => [row.name, row.cells]),
    selection: () => selection,
    select: names => void (selection = new Set(names)),
    choices: (name, column) => column.choices,
    async change(names, column, verb, {value, gesture} = {}) {
      if (verb === 'set') return set(names.map(key => ({key, column, value})), gesture);
      if (names.length > 1) throw new Error('Take a value from one template at a time.');
      return write('unsetTemplate', {template: names[0], property: column.name});
    },
    paste: set,
  };
}
