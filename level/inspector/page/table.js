// The table of a class's objects or of the templates, which lies over the view while it is shown.

import {writes} from './api.js';
import {$, complain, h, plural, setText} from './dom.js';
import {applyTyped} from './fields.js';
import {Grid, originOf} from './grid.js';
import {GridInput} from './grid-input.js';
import {model, on, selected} from './model.js';
import {scanner} from './scanner.js';
import {explain} from './search.js';
import {refreshSchema} from './sheet.js';
import {heldOrder, isSameOrder} from './table-order.js';
import {isA, objectRows, parentOf, templateRows} from './table-sources.js';

const pane = $('table'), menu = $('table-subject'), filter = $('table-query');

const templates = 'templates', ofClass = name => `class ${name}`;

const tables = new Map(); // by the menu's value: its rows' source, its sort and its query
let table = null;
let cells = new Map(); // of the rows in sight, by key and then by a column's name
let reorders = true; // the next answer's order is taken as it is
let reading = Promise.resolve(), queued = null, shownMenu;

const grid = new Grid('Table', {
  get sort() { return table?.sort; },
  cell: (key, column) => cells.get(key)?.get(column.name),
  placeholder: (key, column) => table.rows.placeholder?.(key, column),
  selection: () => table?.rows.selection() ?? new Set(),
  select(keys) {
    table.rows.select(keys);
    grid.draw();
  },
  ...Object.fromEntries(['change', 'paste', 'choices', 'open'].map(name => [name, (...given) => table.rows[name](...given)])),
  command: key => ({'alt+ArrowDown': () => sortBy(grid.column, false), 'alt+ArrowUp': () => sortBy(grid.column, true), 'ctrl+f': () => filter.select()})[key],
  sortBy: column => sortBy(column),
  refresh: readCells,
  sighted(keys) {
    if (keys.some(key => !cells.has(key))) readCells();
    describeCursor();
  },
});
const input = new GridInput(grid);
$('table-message').after(grid.element);

// readCells resolves after a read that began no earlier than the call.
function readCells() {
  return queued ??= reading = reading.then(async () => {
    queued = null;
    const own = table, done = writes.done, keys = grid.inSight(), names = grid.columns.map(column => column.name);
    if (pane.hidden || !keys.length) return;
    const rows = await own.rows.read(keys, names).catch(() => null); // the banner says why
    if (!rows || own !== table || done !== writes.done && queued) return;
    cells = new Map(keys.map(key => [key, cells.get(key) ?? new Map()])); // a row that is gone is not asked for at each frame
    for (const [key, row] of rows) cells.set(key, new Map(row.map((p, i) => [names[i], p])));
    grid.draw();
  });
}

function describeCursor() {
  const {column} = grid, p = column && cells.get(grid.cursor.key)?.get(column.name);
  const origin = p && !p.readOnly && (table.key === templates && p.layer === 'template' ? 'from a template that it extends' : originOf(p));
  setText($('table-cursor'), p === undefined ? '' : [`${column.name}: ${p?.problem || origin || (p ? 'read-only' : 'none')}`, column.doc].filter(Boolean).join(' · '));
}

const request = () => !pane.hidden && table &&
  ['table', {...table.rows.request, query: table.query, sort: table.sort?.name, descending: table.sort?.descending, limit: 0}];

const ask = scanner(request, answer => {
  const {error, hint, count = 0, total = 0, columns, moreColumns} = answer, fresh = table.rows.keysOf(answer);
  if (error && table.sort && error.message.includes('to sort by')) return void sortBy(null); // its column is gone
  const isNatural = !table.sort && !table.query, keys = reorders || isNatural ? fresh : heldOrder(grid.keys, fresh, table.rows.exists);
  const isEmpty = !error && !total;
  explain(filter, $('table-message'), keys.length ? null : error, keys.length ? '' : isEmpty ? `There is no ${table.rows.noun} to show.` : hint);
  if (columns) grid.setColumns(columns);
  const hadCursor = grid.has(grid.cursor.key);
  if (!isSameOrder(keys, grid.keys)) grid.setKeys(keys, !reorders);
  if (reorders) grid.scroller.scrollTop = 0;
  if (reorders && !hadCursor || table.followsSelection) followSelection();
  reorders = false;
  $('table-again').hidden = isSameOrder(keys, fresh);
  const all = plural(total, table.rows.noun);
  setText($('table-count'), error ? '' : `${count === total ? all : `${count.toLocaleString('en')} of ${all}`}${moreColumns ? `; only the first ${columns.length} columns` : ''}`);
  readCells();
});

function reorder() {
  reorders = filter.ariaBusy = true;
  return ask();
}

// sortBy goes from ascending to descending, and then back to the level's order.
async function sortBy(column, descending) {
  if (!await input.finish()) return;
  const again = column && table.sort?.name === column.name && descending === undefined;
  table.sort = !column || again && table.sort.descending ? null : {name: column.name, descending: descending ?? again};
  grid.draw();
  reorder();
}

function show(key) {
  if (!tables.has(key)) tables.set(key, {key, rows: key === templates ? templateRows() : objectRows(key.slice(ofClass('').length)), sort: null, query: ''});
  if (table !== tables.get(key)) {
    table = tables.get(key);
    cells = new Map();
    grid.clear();
    setText($('table-count'), '');
  }
  filter.value = table.query;
  fillMenu();
  table.followsSelection = true;
  reorder();
}

// classCounts counts each object for its class, and for those that this extends.
function classCounts() {
  const own = new Map(), all = new Map();
  for (const node of model.nodes) if (node.parent) own.set(node.class, (own.get(node.class) ?? 0) + 1);
  for (const [name, count] of own) for (let c = name; c !== undefined; c = parentOf(c)) all.set(c, (all.get(c) ?? 0) + count);
  return all;
}

function fillMenu() {
  const counts = classCounts(), shown = table.rows.request.class;
  if (shown && !counts.has(shown)) counts.set(shown, 0);
  const classes = [...counts].sort(([a], [b]) => a.localeCompare(b)), count = model.schema.templates.length;
  const option = (value, name, number) => h('option', {value}, `${name} (${number.toLocaleString('en')})`);
  if (document.activeElement !== menu || menu.value !== table.key) {
    if (shownMenu !== (shownMenu = JSON.stringify([classes, count]))) {
      menu.replaceChildren(h('optgroup', {label: 'Objects of a class'}, classes.map(([name, number]) => option(ofClass(name), name, number))),
        h('optgroup', {label: 'Definitions'}, option(templates, 'Templates', count)));
    }
  }
  menu.value = table.key;
}

// followSelection puts the cursor on a selected object. One that has no row yet is waited for.
function followSelection() {
  if (table.key === templates || input.editor) return;
  const id = model.selection.has(grid.cursor.key) ? grid.cursor.key : [...model.selection].findLast(id => grid.has(id));
  table.followsSelection = id === undefined && model.selection.size > 0;
  if (id !== undefined) grid.moveTo(grid.placeOf(id));
}

// tableOfSelection returns the table that has the selected objects, unless the shown one has some.
function tableOfSelection() {
  const nodes = selected().filter(node => node.parent), shown = table?.rows.request.class;
  return nodes.length && !nodes.some(node => shown && isA(node.class, shown)) ? ofClass(nodes.at(-1).class) : undefined;
}

async function toggle() {
  if (model.loading) return;
  await applyTyped();
  await Promise.all([input.finish(), refreshSchema()]);
  pane.hidden = !pane.hidden;
  $('show-table').ariaPressed = !pane.hidden;
  for (const covered of [pane.parentElement.querySelector('.bar'), $('view')]) covered.inert = !pane.hidden;
  if (pane.hidden) return void $('view').focus();
  const [commonest] = [...classCounts()].filter(([name]) => model.nodes.some(node => node.class === name)).sort((a, b) => b[1] - a[1]);
  show(tableOfSelection() ?? table?.key ?? (commonest ? ofClass(commonest[0]) : templates));
  grid.scroller.focus();
}

$('show-table').onclick = () => toggle().catch(complain);
$('table-again').onclick = async () => {
  if (!await input.finish()) return;
  grid.scroller.focus();
  table.followsSelection = true;
  reorder();
};
$('table-wide').onclick = () => $('table-wide').ariaPressed = pane.classList.toggle('wide');
menu.onchange = async () => await input.finish() ? show(menu.value) : fillMenu();
filter.oninput = () => {
  table.query = filter.value.trim();
  reorder();
};
filter.onkeydown = e => {
  if (e.key !== 'Enter' && e.key !== 'ArrowDown') return;
  e.preventDefault();
  grid.scroller.focus();
};

on('selection', () => {
  if (pane.hidden) return;
  const other = table.key !== templates && !input.editor && tableOfSelection();
  if (other) show(other);
  else followSelection();
  grid.draw();
});
on('tree', () => {
  if (pane.hidden) return;
  const left = grid.keys.filter(table.rows.exists);
  if (left.length < grid.keys.length) grid.setKeys(left);
  fillMenu();
});
on('step', async () => {
  if (pane.hidden) return;
  readCells();
  if (await refreshSchema().catch(() => false)) fillMenu();
});
