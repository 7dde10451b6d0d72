// Draws rows of properties in columns, with a cursor. Only the rows in sight have elements.
//
// A grid's source has:
//   cell(key, column)   a property, null if the row lacks it, or undefined until it is read
//   selection()         the Set of the selected rows' keys, and select(keys)
//   placeholder(key, column), sortBy(column), sort, sighted() and moved(), if it wants them

import {toHex} from './controls.js';
import {drag, h, icon, keepChildren, perFrame} from './dom.js';

const rowHeight = 24, spareRows = 8, widestColumn = 240;

const ruler = document.createElement('canvas').getContext('2d');
ruler.font = '600 12.5px system-ui, sans-serif';

const widthOfText = text => ruler.measureText(text.slice(0, 60)).width;

let serial = 0;

const isNumeric = column => ['int', 'uint', 'float', 'duration'].includes(column.control);

export const isRevertible = p => Boolean(p) && !p.readOnly && (p.played || p.layer === 'override' || p.layer === 'mixed');

// originOf says in words where a cell's value is from.
export function originOf(p) {
  if (['name', 'template'].includes(p.name) && !p.value) return 'none';
  if (p.played) return p.designed === undefined ? 'set by play' : `set by play; in the level: ${p.designed.slice(0, 200) || 'empty'}`;
  return {override: 'its own', default: 'the class’s default', template: 'from a template', prefab: 'from the prefab'}[p.layer] ?? p.layer ?? '';
}

function fillCell(element, p, placeholder) {
  const text = p?.mixed ? 'mixed' : p?.value.slice(0, 300) ?? '', state = JSON.stringify([p, placeholder]);
  if (element.state === state) return;
  element.state = state;
  element.dataset.layer = p?.played ? 'play' : p?.layer ?? (p === null ? 'absent' : '');
  element.ariaReadOnly = Boolean(p?.readOnly);
  element.ariaInvalid = Boolean(p?.problem);
  element.title = p ? [text, p.problem, originOf(p)].filter(Boolean).join('\n') : '';
  const mark = p?.control === 'bool' && !p.problem ? h('span', {class: `tick ${p.checked && !p.mixed ? 'checked' : ''}`}, icon('check'))
    : p?.shade && h('span', {class: 'swatch'});
  if (p?.shade) mark.style.background = toHex(p.shade);
  element.replaceChildren(...[
    mark, h('span', {class: text && !p.mixed ? 'value' : 'value placeholder'}, text || placeholder),
    isRevertible(p) && h('span', {class: 'revert', title: 'Revert (Delete)'}, icon('revert')),
  ].filter(Boolean));
}

export class Grid {
  id = `grid-${++serial}`;
  columns = [];
  keys = [];
  cursor = {key: undefined, column: 0};
  #places = new Map(); // of each key
  #rows = new Map(); // the elements, by key
  #widths = new Map(); // by a column's name
  #lastPlace = 0; // where the cursor was, to go on from if its row goes

  constructor(label, source) {
    this.source = source;
    this.head = h('div', {role: 'row', class: 'head', 'aria-rowindex': 1});
    this.body = h('div', {role: 'rowgroup'});
    this.scroller = h('div', {class: 'grid', role: 'grid', tabindex: 0, 'aria-label': label, 'aria-multiselectable': 'true', onscroll: this.draw}, this.head, this.body);
    this.element = h('div', {class: 'grid-frame'}, this.scroller);
    new ResizeObserver(this.draw).observe(this.scroller);
  }

  get place() { return this.#places.get(this.cursor.key) ?? -1; }
  get column() { return this.columns[this.cursor.column]; }
  get pageRows() { return Math.max(1, Math.floor(this.scroller.clientHeight / rowHeight) - 2); }

  has(key) { return this.#places.has(key); }
  placeOf(key) { return this.#places.get(key); }

  // clear is for a grid that is about to show something else.
  clear() {
    this.#widths.clear();
    this.cursor = {key: undefined, column: 0};
    this.#lastPlace = 0;
    this.setColumns([]);
    this.setKeys([]);
    this.scroller.scrollTo(0, 0);
  }

  setColumns(columns) {
    if (JSON.stringify(columns) === JSON.stringify(this.columns)) return;
    this.cursor.column = Math.max(0, columns.findIndex(column => column.name === this.column?.name));
    this.columns = columns;
    this.head.replaceChildren(...columns.map(column => this.#heading(column)));
    this.body.replaceChildren();
    this.#rows.clear();
    this.draw();
  }

  // setKeys keeps the cursor's row, or else the top one, where it is on the screen.
  setKeys(keys, holdStill = true) {
    const sight = this.inSight(0), anchor = sight.includes(this.cursor.key) ? this.cursor.key : this.scroller.scrollTop ? sight[0] : undefined;
    const before = this.#places.get(anchor), top = this.scroller.scrollTop;
    this.keys = keys;
    this.#places = new Map(keys.map((key, i) => [key, i]));
    this.body.style.height = `${keys.length * rowHeight}px`;
    this.scroller.ariaRowCount = keys.length + 1;
    if (holdStill && this.has(anchor) && this.placeOf(anchor) !== before) this.scroller.scrollTop = top + (this.placeOf(anchor) - before) * rowHeight;
    if (!this.has(this.cursor.key)) this.cursor.key = keys[Math.min(this.#lastPlace, keys.length - 1)];
    this.draw();
  }

  inSight(spare = spareRows) {
    const first = Math.floor(this.scroller.scrollTop / rowHeight);
    return this.keys.slice(Math.max(0, first - spare), first + Math.ceil(this.scroller.clientHeight / rowHeight) + spare);
  }

  // moveTo puts the cursor on the nearest cell that there is, and scrolls that into sight.
  moveTo(place, column = this.cursor.column) {
    if (!this.keys.length || !this.columns.length) return;
    const within = (i, list) => Math.max(0, Math.min(i, list.length - 1)), {scroller} = this;
    this.#lastPlace = within(place, this.keys);
    this.cursor = {key: this.keys[this.#lastPlace], column: within(column, this.columns)};
    const top = this.#lastPlace * rowHeight, {offsetLeft, offsetWidth} = this.head.children[this.cursor.column];
    scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + rowHeight + this.head.offsetHeight - scroller.clientHeight));
    if (this.cursor.column) {
      scroller.scrollLeft = Math.min(offsetLeft - this.head.children[0].offsetWidth, Math.max(scroller.scrollLeft, offsetLeft + offsetWidth - scroller.clientWidth));
    }
    this.source.moved?.();
    this.draw();
  }

  // at returns the place and the column of the cell that an event is in, or nothing.
  at({target}) {
    const cell = target.closest('[role=gridcell]');
    return cell && {place: cell.parentElement.ariaRowIndex - 2, column: cell.ariaColIndex - 1};
  }

  // boxOf returns where a cell is in the window, or the nearest place in sight.
  boxOf(key, column) {
    const frame = this.scroller.getBoundingClientRect(), heading = this.head.children[column]?.getBoundingClientRect() ?? frame;
    const top = this.body.getBoundingClientRect().top + (this.placeOf(key) ?? this.#lastPlace) * rowHeight;
    const between = (low, x, high) => Math.max(low, Math.min(x, high));
    return {left: between(frame.left, heading.left, frame.right - 40), top: between(frame.top, top, frame.bottom - rowHeight), width: heading.width};
  }

  #heading(column) {
    const grip = h('span', {class: 'grip', onclick: e => e.stopPropagation()});
    grip.onpointerdown = e => {
      const width = grip.parentElement.offsetWidth;
      e.preventDefault();
      drag(e, dx => {
        this.#widths.set(column.name, Math.max(36, width + dx));
        this.draw();
      });
    };
    const title = [column.name, column.kind, column.doc, this.source.sortBy && 'Click to sort'].filter(Boolean).join('\n');
    return h('div', {role: 'columnheader', class: isNumeric(column) && 'numeric', 'data-column': column.name, title, onclick: () => this.source.sortBy?.(column)},
      h('span', {class: 'value'}, column.title ?? column.name), icon('chevron'), grip);
  }

  // A column gets its width from the first values that it shows, and keeps that.
  #widthOf(column, keys) {
    if (this.#widths.has(column.name)) return this.#widths.get(column.name);
    const cells = keys.map(key => this.source.cell(key, column));
    const mark = 20, padding = 18, least = isNumeric(column) ? 40 : 60;
    const widths = cells.map((p, i) => widthOfText(p?.value || this.source.placeholder?.(keys[i], column) || '') + (p?.shade || p?.control === 'bool' ? mark : 0));
    const heading = widthOfText(column.title ?? column.name) + (this.source.sortBy ? 14 : 0);
    const width = column.width ?? Math.ceil(Math.min(Math.max(least, heading, ...widths) + padding, widestColumn));
    if (cells.length && !cells.includes(undefined)) this.#widths.set(column.name, width);
    return width;
  }

  #row(key, place, selection) {
    const row = this.#rows.get(key) ?? h('div', {role: 'row', 'data-key': key}, this.columns.map((column, i) =>
      h('div', {role: 'gridcell', class: isNumeric(column) && 'numeric', 'data-column': column.name, 'aria-colindex': i + 1})));
    row.style.top = `${place * rowHeight}px`;
    Object.assign(row, {ariaRowIndex: place + 2, ariaSelected: selection.has(key)});
    this.columns.forEach((column, i) => {
      const cell = row.children[i], isCursor = key === this.cursor.key && i === this.cursor.column;
      fillCell(cell, this.source.cell(key, column), this.source.placeholder?.(key, column));
      cell.classList.toggle('current', isCursor);
      cell.classList.toggle('reached', i === this.cursor.column && selection.size > 1 && selection.has(key) && selection.has(this.cursor.key));
      if (isCursor) cell.id = `${this.id}-cursor-${place}-${i}`;
    });
    return row;
  }

  draw = perFrame(() => {
    const keys = this.inSight(), selection = this.source.selection(), {sort} = this.source;
    this.scroller.style.setProperty('--columns', this.columns.map(column => `${this.#widthOf(column, keys)}px`).join(' '));
    for (const heading of this.head.children) heading.ariaSort = heading.dataset.column !== sort?.name ? null : sort.descending ? 'descending' : 'ascending';
    this.#rows = new Map(keys.map(key => [key, this.#row(key, this.placeOf(key), selection)]));
    keepChildren(this.body, [...this.#rows.values()]);
    this.scroller.setAttribute('aria-activedescendant', this.body.querySelector('.current')?.id ?? '');
    this.source.sighted?.(keys);
    this.element.dispatchEvent(new Event('drawn'));
  });
}
