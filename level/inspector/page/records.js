// A list or a map of records in the properties, as a table with a row for each item.

import {write} from './api.js';
import {h, iconButton, keepChildren, plural, setText} from './dom.js';
import {applyTyped} from './fields.js';
import {Grid, isRevertible} from './grid.js';
import {GridInput} from './grid-input.js';
import {pick} from './picker.js';

const stepColumn = ' step'; // no member is called so

// keyOf undoes the spelling of a key in a part's name.
function keyOf(step) {
  try {
    return step === '%' ? '' : decodeURIComponent(step);
  } catch {
    return step;
  }
}

export class RecordTable {
  asRows = false;
  #parts = new Map(); // all properties of the sheet, by name
  #selection = new Set();
  #inner = new Map(); // the tables of the lists in the cursor's item, by name

  // Refresh reads the sheet again, and redraw shows it again. Only a list that is in no other can be shown as rows.
  constructor(objects, name, refresh, redraw) {
    Object.assign(this, {objects, name, refresh});
    this.grid = new Grid(name, {
      cell: (step, column) => this.#cell(step, column),
      selection: () => this.#selection,
      select: steps => void (this.#selection = new Set(steps)),
      moved: () => this.#showCursor(),
      change: (steps, column, verb, request) => this.#change(steps, column, verb, request),
      paste: cells => this.#setCells(cells),
      open: (step, column) => this.#inner.get(this.#nameOf(step, column))?.focus(),
      command: key => ({Insert: this.#add, 'ctrl+Delete': this.#remove, 'alt+ArrowUp': this.#up, 'alt+ArrowDown': this.#down})[key],
      refresh,
    });
    this.input = new GridInput(this.grid);
    this.count = h('small');
    this.buttons = {
      add: iconButton('add', `Add an item to ${name} (Insert)`, this.#add),
      up: iconButton('up', `Move the item of ${name} up (Alt+Up)`, this.#up),
      down: iconButton('down', `Move the item of ${name} down (Alt+Down)`, this.#down),
      remove: iconButton('trash', `Remove the item of ${name} (Ctrl+Delete)`, this.#remove),
      revert: iconButton('revert', `Revert all of ${name}`, () => this.#arrange('unset')),
      rows: iconButton('rows', `Show the parts of ${name} as rows, with their layers`, async () => {
        if (!await this.input.finish()) return;
        this.buttons.rows.ariaPressed = this.asRows = !this.asRows;
        redraw();
      }),
    };
    this.buttons.rows.hidden = !redraw;
    this.message = h('p', {class: 'message refusal', role: 'alert'});
    this.below = h('div');
    this.element = h('div', {class: 'records', 'data-records': name},
      h('div', {class: 'heading'}, h('span', {}, name), this.count, h('span', {class: 'spacer'}), Object.values(this.buttons)), this.message, this.grid.element, this.below);
  }

  focus() {
    this.element.scrollIntoView({block: 'nearest'});
    (this.grid.element.hidden ? this.buttons.add : this.grid.scroller).focus();
  }

  // show takes the property that is the length or the keys.
  show(extent, parts) {
    const {keyed, members, steps} = extent.items, own = [...parts.values()].filter(p => p.name.startsWith(`${this.name}.`));
    Object.assign(this, {extent, keyed});
    this.#parts = parts;
    const common = extent.mixed ? steps.filter(step => members.some(name => this.#cell(step, {name}))) : steps;
    const columns = members.map(name => {
      const {control, kind, doc} = this.#cell(common[0], {name}) ?? {};
      return {name, control, kind, doc};
    });
    this.grid.setColumns([{name: stepColumn, title: keyed ? 'key' : '#', width: keyed ? undefined : 36}, ...columns]);
    this.grid.setKeys(common, false);
    this.grid.element.hidden = this.asRows || !common.length;
    setText(this.count, extent.mixed ? 'mixed' : plural(steps.length, 'item'));
    this.element.dataset.layer = own.some(p => p.played) ? 'play' : own.some(isRevertible) ? 'override' : extent.layer;
    this.buttons.revert.disabled = !own.some(p => isRevertible(p) && !p.played);
    this.#showCursor();
  }

  #showCursor() {
    const {grid, buttons, extent} = this, fixed = Boolean(extent.readOnly), none = fixed || grid.element.hidden;
    buttons.add.disabled = fixed;
    buttons.remove.disabled = none;
    buttons.up.disabled = none || grid.place < 1;
    buttons.down.disabled = none || grid.place === grid.keys.length - 1;
    buttons.up.hidden = buttons.down.hidden = this.keyed;
    const lists = grid.element.hidden ? [] : grid.columns.map(column => this.#extentAt(this.#nameOf(grid.cursor.key, column))).filter(Boolean);
    this.#inner = new Map(lists.map(({items: {name}}) => [name, this.#inner.get(name) ?? new RecordTable(this.objects, name, this.refresh)]));
    for (const list of lists) this.#inner.get(list.items.name).show(list, this.#parts);
    keepChildren(this.below, [...this.#inner.values()].map(table => table.element));
  }

  #nameOf(step, column) { return `${this.name}.${step}.${column.name}`; }

  #extentAt(name) { return [`${name}.length`, `${name}.keys`].map(part => this.#parts.get(part)).find(p => p?.items?.name === name); }

  #cell(step, column) {
    if (column.name === stepColumn) return {name: 'key', value: keyOf(step), control: 'string', readOnly: !this.keyed || this.extent.readOnly};
    const name = this.#nameOf(step, column), list = this.#extentAt(name);
    if (!list) return this.#parts.get(name) ?? null;
    return {name, control: 'items', value: plural(list.items.steps.length, 'item'), layer: list.layer, mixed: list.mixed, readOnly: list.readOnly};
  }

  async #change(steps, column, verb, request = {}) {
    if (column.name === stepColumn) return write('moveItem', {object: this.objects, property: this.name, item: keyOf(steps[0]), to: request.value});
    if (steps.length === 1) return write(verb, {object: this.objects, property: this.#nameOf(steps[0], column), ...request});
    if (verb !== 'set' || request.value === undefined || request.component !== undefined) throw new Error('Do that to one item at a time, or type a value for all.');
    return this.#setCells(steps.map(key => ({key, column, value: request.value})), request.gesture);
  }

  async #setCells(cells, gesture) {
    if (cells.some(({column}) => column.name === stepColumn)) throw new Error('Only the members of items can be pasted.');
    return write('setCells', {gesture, cells: this.objects.flatMap(object => cells.map(({key, column, value}) => ({object, property: this.#nameOf(key, column), value})))});
  }

  // arrange changes which items there are, and then puts the cursor on the one with an index or a key.
  async #arrange(verb, request, then) {
    try {
      await applyTyped();
      await this.input.finish();
      await write(verb, {object: this.objects, property: this.name, ...request});
    } catch (error) {
      setText(this.message, error.message);
      return false;
    }
    setText(this.message, '');
    await this.refresh();
    const place = this.grid.keys.findIndex(step => keyOf(step) === String(then));
    this.grid.moveTo(place < 0 ? this.grid.place : place);
    this.#selection = new Set([this.grid.cursor.key]);
    this.focus();
  }

  #add = async () => {
    if (!this.keyed) return this.#arrange('addItem', {}, this.extent.items.steps.length);
    const key = await pick(`The key of a new item of ${this.name}`, typed => typed ? [{label: typed, value: typed}] : []);
    return key !== undefined && this.#arrange('addItem', {item: key}, key);
  };

  #remove = () => this.grid.keys.length > 0 && this.#arrange('removeItem', {item: keyOf(this.grid.cursor.key)});
  #up = () => this.#move(this.grid.place - 1);
  #down = () => this.#move(this.grid.place + 1);

  #move(to) {
    return !this.keyed && to >= 0 && to < this.grid.keys.length && this.#arrange('moveItem', {item: this.grid.place, to}, to);
  }
}
