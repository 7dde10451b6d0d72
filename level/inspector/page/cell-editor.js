// The control of a property, laid over a cell of a grid. To the control it is a row.

import {controlFor} from './controls.js';
import {h, setText} from './dom.js';

let serial = 0;

// What is typed over a cell replaces all of its text, so it needs a control with one field.
function controlToTypeIn(p) {
  const hasOneField = ['int', 'uint', 'float', 'color', 'ref'].includes(p.control);
  return controlFor(hasOneField ? p : {...p, name: '', control: 'string'});
}

export class CellEditor {
  id = `cell-${++serial}`;
  #make;
  #control;
  #shown;
  #menuKeyed = false;
  #menuPending = false;

  // Change takes a verb and a request, and rejects if that is refused. Done is called when the user has
  // left the editor, or has chosen from its menu.
  constructor({property, label, note, typing, change, done}) {
    Object.assign(this, {property, typing, change, done});
    this.#make = typing ? controlToTypeIn(property) : controlFor(property);
    this.#control = this.#make(this);
    this.message = h('p', {id: `${this.id}-message`, class: 'message', role: 'alert'});
    this.element = h('div', {class: 'cell-editor', tabindex: -1, onfocusout: () => setTimeout(() => this.#hasLostFocus() && done())},
      h('fieldset', {class: 'control'}, this.#control.elements), note && h('p', {class: 'hint'}, note), this.message);
    this.input = this.element.querySelector(`#${this.id}`);
    this.input.ariaLabel ??= label;
    this.input.setAttribute('aria-describedby', this.message.id);
    this.show(property);
    this.#report(property.problem ?? '', false);
    if (this.input.matches('select')) this.#holdMenu();
  }

  set = request => this.#send('set', request);
  paint = request => this.#send('paint', request);
  unset = () => this.#send('unset');

  refuse(reason) {
    this.#report(reason, true);
    return false;
  }

  // show follows play, for as long as the value suits the control.
  show(p) {
    const suits = this.typing || controlFor(p) === this.#make && p.parts?.length === this.property.parts?.length;
    if (!suits || this.#menuPending || this.#shown === (this.#shown = JSON.stringify(p))) return;
    this.property = {choices: this.property.choices, ...p};
    this.#control.show(this.property);
  }

  focus() {
    const field = this.element.querySelector('.typed') ?? this.input;
    field.focus({preventScroll: true});
    if (!field.matches('.typed')) field.select?.();
  }

  openMenu() {
    try {
      if (this.input.matches('select')) this.input.showPicker();
    } catch {
      // A browser opens it only right after a key or a click. The arrows still choose.
    }
  }

  // type is a key for a field that was not there yet when that was pressed.
  type(text) {
    if (!this.input.setRangeText) return;
    const {selectionStart, selectionEnd} = this.input, erases = text === '' && selectionStart === selectionEnd;
    this.input.setRangeText(text, erases ? Math.max(0, selectionStart - 1) : selectionStart, selectionEnd, 'end');
    this.input.dispatchEvent(new Event('input'));
  }

  // takesTab reports whether Tab goes to another number of a vector.
  takesTab(backwards) {
    const numbers = [...this.element.querySelectorAll('.component input')], at = numbers.indexOf(document.activeElement);
    return at >= 0 && Boolean(numbers[at + (backwards ? -1 : 1)]);
  }

  // commit resolves to whether all that was typed or chosen has been taken.
  async commit() {
    if (this.#menuPending) this.#menuPending = !await this.input.onchange();
    for (const field of this.element.querySelectorAll('.typed')) if (!await field.apply()) return false;
    return !this.#menuPending;
  }

  abandon() {
    this.#menuPending = false;
    for (const field of this.element.querySelectorAll('.typed')) field.abandon();
  }

  #hasLostFocus() {
    return this.element.isConnected && !this.element.contains(document.activeElement) && !document.querySelector('dialog[open]');
  }

  // The arrows change a closed menu at each step, but only the last choice is an edit.
  #holdMenu() {
    this.input.addEventListener('keydown', () => this.#menuKeyed = true);
    this.input.addEventListener('pointerdown', () => this.#menuKeyed = false);
    this.element.addEventListener('change', e => {
      e.stopPropagation();
      this.#menuPending = true;
      if (!this.#menuKeyed) this.done();
    }, {capture: true});
  }

  async #send(verb, request) {
    try {
      await this.change(verb, request);
      this.#report('', false);
      return true;
    } catch (error) {
      return this.refuse(error.message);
    }
  }

  #report(message, refused) {
    setText(this.message, message);
    this.message.classList.toggle('refusal', refused);
    for (const input of this.element.querySelectorAll('input, textarea, select')) input.ariaInvalid = Boolean(message);
  }
}
