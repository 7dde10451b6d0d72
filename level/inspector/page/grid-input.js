// Makes a grid a spreadsheet: its keys, its mouse and its edits.
//
// The grid's source also has these, whose promises reject with a refusal:
//   change(keys, column, verb, request)   "set", "paint", "unset" or "unplay", in one step of undo
//   paste([{key, column, value}])         likewise
//   refresh()                             resolves once the cells in sight are as the game has them
//   choices(key, column), open(key, column) for a list of records, and command(name), if it wants them

import {CellEditor} from './cell-editor.js';
import {truthLike} from './controls.js';
import {h, plural, setText} from './dom.js';
import {isRevertible} from './grid.js';
import {pastedCells} from './grid-paste.js';

const isCharacter = e => [...e.key].length === 1 && (!e.ctrlKey || e.altKey) && !e.metaKey;

// The clipboard's events and the panes' scrolling reach the document, and not a grid.
const inputs = new WeakMap(), focusedInput = () => inputs.get(document.activeElement);

document.addEventListener('copy', e => {
  if (!focusedInput()) return;
  e.preventDefault();
  e.clipboardData.setData('text/plain', focusedInput().copy());
});
document.addEventListener('paste', e => {
  if (!focusedInput() || !e.clipboardData.types.includes('text/plain')) return;
  e.preventDefault();
  focusedInput().paste(e.clipboardData.getData('text/plain'));
});
document.addEventListener('scroll', () => {
  for (const laid of document.querySelectorAll('.cell-editor, .cell-note:not([hidden])')) laid.parentElement.dispatchEvent(new Event('drawn'));
}, {capture: true});

export class GridInput {
  editor = null;
  #edited; // the editor's key and column
  #anchor; // the key at which a range of rows starts
  #typedAhead = null; // the keys that were pressed while the game answers

  constructor(grid) {
    Object.assign(this, {grid, source: grid.source});
    this.note = h('p', {class: 'cell-note message refusal', role: 'alert', hidden: true});
    inputs.set(grid.scroller, this);
    grid.element.append(this.note);
    grid.element.addEventListener('keydown', e => this.#keyDown(e), {capture: true});
    grid.element.addEventListener('drawn', () => this.#follow());
    grid.body.onmousedown = e => this.#mouseDown(e);
    grid.body.ondblclick = e => e.target.closest('.tick, .revert') || this.editor || this.#inTurn(() => this.#edit());
    grid.scroller.onblur = () => this.note.hidden = true;
  }

  get #cell() { return this.grid.column && this.source.cell(this.grid.cursor.key, this.grid.column); }

  // An edit goes to all selected rows, but for a name.
  get #targets() {
    const {grid} = this, selection = this.source.selection();
    return selection.has(grid.cursor.key) && grid.cursor.column > 0 ? [...selection].filter(key => grid.has(key)) : [grid.cursor.key];
  }

  // finish closes the editor, and resolves to false if that must stay with a refused text.
  async finish() {
    const {editor} = this;
    if (!editor) return true;
    if (!await editor.commit()) return false;
    await this.source.refresh();
    if (editor === this.editor) this.#close();
    return true;
  }

  copy() { return this.#cell?.value ?? ''; }

  paste(text) {
    this.#inTurn(() => this.#attempt(async () => this.source.paste(pastedCells(text, this.grid, this.#targets))));
  }

  // inTurn runs work that waits for the game. Keys that are pressed meanwhile follow it, unless it resolves to false.
  async #inTurn(work) {
    if (this.#typedAhead) return void this.#typedAhead.push(work);
    const queue = this.#typedAhead = [work];
    try {
      while (queue.length && await queue.shift()() !== false);
    } finally {
      this.#typedAhead = null;
    }
  }

  #keyDown(e) {
    if (e.isComposing) return;
    this.note.hidden = true;
    const waits = this.#typedAhead && !e.ctrlKey && !e.metaKey;
    const action = waits ? () => this.#replay(e) : this.editor ? this.#editorAction(e) : this.#gridAction(e);
    if (!action) return;
    e.preventDefault();
    e.stopPropagation();
    this.#inTurn(action);
  }

  #replay(e) {
    if (!this.editor) return this.#gridAction(e)?.();
    if (isCharacter(e) || e.key === 'Backspace') return this.editor.type(isCharacter(e) ? e.key : '');
    return this.#editorAction(e)?.();
  }

  #editorAction({key, shiftKey, target}) {
    const {editor} = this, back = shiftKey ? -1 : 1;
    const leave = (rows, columns) => async () => {
      const several = this.#targets.length > 1;
      if (!await this.finish()) return this.#stay();
      this.grid.scroller.focus();
      if (!several || !rows) this.#step(rows, columns, several ? 'keep' : 'one');
    };
    const inEditor = editor.element.contains(target);
    return {
      Escape: () => this.#close(),
      Enter: !(inEditor && target.matches(shiftKey ? 'textarea, button' : 'button')) && leave(back, 0),
      Tab: !editor.takesTab(shiftKey) && leave(0, back),
      ArrowDown: editor.typing && leave(1, 0), ArrowUp: editor.typing && leave(-1, 0),
    }[key];
  }

  #gridAction(e) {
    const {grid} = this, {key, shiftKey} = e, control = e.ctrlKey || e.metaKey, far = control ? Infinity : 1;
    const command = this.source.command?.(`${control ? 'ctrl+' : ''}${e.altKey ? 'alt+' : ''}${key}`);
    if (command) return command;
    if (!grid.keys.length || e.altKey && !isCharacter(e)) return null;
    const down = rows => () => this.#step(rows, 0, shiftKey ? 'extend' : 'one'), across = columns => () => this.#step(0, columns, 'keep');
    const whenRead = action => async () => {
      if (this.#cell === undefined) await this.source.refresh();
      return this.#cell !== undefined && action();
    };
    if (isCharacter(e) || key === 'Dead') return whenRead(() => key === ' ' ? this.#edit() : this.#edit(key === 'Dead' ? '' : key));
    const revert = !control && whenRead(() => this.#revert()), back = shiftKey ? -1 : 1;
    return {
      ArrowDown: down(far), ArrowUp: down(-far), PageDown: down(grid.pageRows), PageUp: down(-grid.pageRows),
      ArrowRight: across(far), ArrowLeft: across(-far),
      Home: control ? down(-Infinity) : across(-Infinity), End: control ? down(Infinity) : across(Infinity),
      Tab: !control && grid.columns[grid.cursor.column + back] && across(back),
      Enter: whenRead(() => this.#edit()), F2: whenRead(() => this.#edit()), Delete: revert, Backspace: revert,
      Escape: () => this.#step(0, 0, 'one'), a: () => this.source.select(grid.keys),
    }[key];
  }

  #step(rows, columns, how) {
    this.#go(this.grid.place + rows, this.grid.cursor.column + columns, how);
  }

  // go moves the cursor. How says what becomes of the selection: "one", "keep", "extend" or "toggle".
  #go(place, column, how) {
    const {grid, source} = this, selection = source.selection();
    if (!selection.has(this.#anchor) || !grid.has(this.#anchor)) this.#anchor = grid.cursor.key;
    this.note.hidden = true;
    grid.moveTo(place, column);
    const {key} = grid.cursor;
    if (how === 'extend') {
      const ends = [grid.placeOf(this.#anchor), grid.place];
      return source.select(grid.keys.slice(Math.min(...ends), Math.max(...ends) + 1));
    }
    if (how === 'keep' && selection.has(key)) return;
    this.#anchor = key;
    if (how === 'toggle') source.select(selection.has(key) ? [...selection].filter(other => other !== key) : [...selection, key]);
    else if (selection.size !== 1 || !selection.has(key)) source.select([key]);
  }

  #mouseDown(e) {
    const at = this.grid.at(e), key = at && this.grid.keys[at.place];
    if (!at || e.button) return;
    e.preventDefault();
    const onButton = e.target.closest('.tick, .revert');
    this.#inTurn(async () => {
      if (this.editor && !await this.finish()) return this.#stay();
      this.grid.scroller.focus({preventScroll: true});
      if (!this.grid.has(key)) return;
      const keeps = onButton && at.column === this.grid.cursor.column;
      this.#go(this.grid.placeOf(key), at.column, e.shiftKey ? 'extend' : e.ctrlKey || e.metaKey ? 'toggle' : keeps ? 'keep' : 'one');
      if (onButton) return onButton.matches('.tick') ? this.#edit() : this.#revert();
    });
  }

  #stay() {
    this.editor.focus();
    return false;
  }

  // attempt makes a change that has no editor, and shows its refusal at the cell.
  async #attempt(change) {
    try {
      this.note.hidden = true;
      await change();
      await this.source.refresh();
    } catch (error) {
      return this.refuse(error.message);
    }
  }

  refuse(reason) {
    setText(this.note, reason);
    this.note.hidden = false;
    this.#follow();
    return false;
  }

  #revert() {
    const {column} = this.grid, p = this.#cell, keys = this.#targets;
    if (!keys.some(key => isRevertible(this.source.cell(key, column)))) {
      return this.refuse(p?.readOnly ? `${column.name} can’t be changed here.` : 'There is nothing to revert: the value is inherited.');
    }
    return this.#attempt(() => this.source.change(keys, column, p?.played && p.control !== 'items' ? 'unplay' : 'unset'));
  }

  // edit opens the cursor's cell. A text replaces what that has.
  async #edit(text) {
    const {grid, source} = this, {column, cursor: {key}} = grid, keys = this.#targets, typing = text !== undefined;
    let p = this.#cell ?? {...column, value: ''};
    const change = (verb, request) => source.change(keys, column, verb, request);
    if (p.control === 'items') return source.open(key, column);
    if (p.readOnly) return this.refuse(`${column.title ?? column.name} can’t be changed here.`);
    if (p.control === 'bool' && !typing) return this.#attempt(() => change('set', {value: truthLike(p.value.trim(), !p.checked)}));
    if (p.control === 'enum' && !p.choices && !typing) p = {...p, choices: await source.choices(key, column)};
    this.note.hidden = true;
    this.#edited = {key, column};
    const note = keys.length > 1 && `A change goes to ${plural(keys.length, 'row')}.`;
    const editor = this.editor = new CellEditor({property: p, label: column.name, note, typing, change, done: () => this.#inTurn(() => editor !== this.editor || this.finish())});
    grid.moveTo(grid.place);
    grid.element.append(editor.element);
    this.#follow();
    editor.focus();
    if (typing) editor.type(text);
    else editor.openMenu();
  }

  #close() {
    const {element} = this.editor;
    this.editor.abandon();
    this.editor = null;
    if (element.contains(document.activeElement)) this.grid.scroller.focus({preventScroll: true});
    element.remove();
  }

  // follow keeps the editor and the note at their cells, and the editor's value as play has it.
  #follow() {
    const {grid, editor} = this;
    if (!this.note.hidden) lay(this.note, grid.boxOf(grid.cursor.key, grid.cursor.column), 24);
    if (!editor) return;
    const {key, column} = this.#edited, index = grid.columns.findIndex(other => other.name === column.name);
    if (!grid.has(key) || index < 0) {
      const lost = editor.element.querySelector('.typed');
      this.#close();
      return void (lost && this.refuse('What you typed was not taken, since its row is gone.'));
    }
    const p = this.source.cell(key, column);
    if (p) editor.show(p);
    lay(editor.element, grid.boxOf(key, index), 0);
  }
}

// lay puts an element at a box, or as near as the window lets it be.
function lay(element, {left, top, width}, down) {
  element.style.setProperty('--cell', `${width}px`);
  element.style.left = `${Math.max(0, Math.min(left, innerWidth - element.offsetWidth - 4))}px`;
  element.style.top = `${Math.max(0, Math.min(top + down, innerHeight - element.offsetHeight - 4))}px`;
}
