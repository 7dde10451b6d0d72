// One property in the sheet: its control, its layer, and what is behind that.

import {call, write} from './api.js';
import {controlFor} from './controls.js';
import {baseName, complain, h, iconButton, setText} from './dom.js';
import {applyTyped, textField} from './fields.js';
import {model} from './model.js';

let serial = 0;

export class Row {
  id = `property-${++serial}`;
  #refusal = '';
  #form;
  #control;
  #explained;

  // The row changes the objects that it was made for, whatever is selected by then.
  constructor(objects, name) {
    this.request = {object: objects, property: name};
    this.label = h('label', {for: this.id}, name.split(/(?<=[a-z])(?=[A-Z])|(?<=[._])/).flatMap(word => [word, h('wbr')]));
    this.holder = h('fieldset', {class: 'control'});
    this.revert = iconButton('revert', `Revert ${name}`, () => this.#revert());
    this.layer = h('button', {class: 'layer', 'aria-expanded': 'false', onclick: () => this.#toggle()});
    this.message = h('p', {id: `${this.id}-message`, class: 'message', role: 'alert'});
    this.designed = h('p', {class: 'designed hint'});
    this.element = h('div', {class: 'row', 'data-property': name, onabandon: () => this.#report('')},
      this.label, this.holder, this.revert, this.layer, this.designed, this.message);
  }

  set = request => this.#change('set', request);
  paint = request => this.#change('paint', request);
  unset = () => this.#change('unset');

  refuse(reason) {
    this.#report(reason);
    return false;
  }

  #revert() {
    for (const field of this.element.querySelectorAll('.typed')) field.abandon();
    this.#change(this.property.played ? 'unplay' : 'unset');
  }

  #afterTyped(verb, request) {
    applyTyped().then(() => this.#change(verb, request), complain);
  }

  async #change(verb, request) {
    try {
      await write(verb, {...this.request, ...request});
      this.#report('');
      return true;
    } catch (error) {
      if (!this.element.isConnected) complain(error);
      return this.refuse(error.message);
    }
  }

  #report(refusal) {
    this.#refusal = refusal;
    const message = refusal || this.property.problem || '';
    setText(this.message, message);
    this.message.classList.toggle('refusal', Boolean(refusal));
    for (const input of this.element.querySelectorAll('input, textarea, select')) {
      input.ariaInvalid = Boolean(message);
      input.setAttribute('aria-describedby', this.message.id);
    }
  }

  show(p) {
    const changed = p.value !== this.property?.value;
    this.property = p;
    const make = controlFor(p), form = `${make.name} ${p.parts?.length > 1 ? p.parts.length : ''}`;
    if (form !== this.#form && !this.holder.querySelector('.typed')) {
      const focused = this.holder.contains(document.activeElement);
      [this.#form, this.#control] = [form, make(this)];
      this.holder.replaceChildren(...this.#control.elements);
      if (focused) this.holder.querySelector('input, textarea, select').focus();
    }
    if (form === this.#form) this.#control.show(p);
    this.holder.disabled = Boolean(p.readOnly);
    this.label.title = [p.name, p.doc, this.#about()].filter(Boolean).join('\n');
    this.#showLayer(p);
    this.#report(changed && !this.element.querySelector('.typed') ? '' : this.#refusal);
    if (this.details) this.#showDetails();
  }

  #showLayer({name, layer, readOnly, played, designed}) {
    const badge = played && !readOnly ? 'play' : layer;
    this.element.dataset.layer = badge;
    this.revert.hidden = readOnly || !['override', 'mixed', 'play'].includes(badge);
    this.revert.title = played ? `Take back what play has done to ${name}` : `Revert ${name}`;
    setText(this.layer, readOnly ? 'read-only' : badge);
    setText(this.designed, badge === 'play' && designed !== undefined ? `in the level: ${designed.slice(0, 200) || 'empty'}` : '');
    if (this.designed.textContent) this.designed.classList.add('used'); // for good, so that the rows below hold still
    this.layer.ariaLabel = this.layer.title = `${name} ${played ? 'was set by play' : `is from the layer "${layer}"`}. Show its layers and raw text`;
  }

  #about() {
    const {kind, min, max, flags = []} = this.property;
    return [kind || 'untyped', min !== undefined && `from ${min}`, max !== undefined && `up to ${max}`, ...flags].filter(Boolean).join(', ');
  }

  #toggle() {
    this.layer.ariaExpanded = !this.details;
    if (this.details) {
      this.details.remove();
      this.details = this.#explained = null;
      return;
    }
    const {name, doc} = this.property;
    // A field keeps the focus, or its refusal would move the button from under the click.
    const action = (label, onclick) => h('button', {class: 'outlined', onclick, onmousedown: e => e.preventDefault()}, label);
    this.raw = textField({'aria-label': `${name} as raw text`, class: 'raw'}, value => this.set({value}), 'textarea');
    this.layers = h('ol');
    this.toTemplate = action('Push to template', () => this.#afterTyped('push', {to: 'template'}));
    this.toPrefab = action('Push to prefab', () => this.#afterTyped('push', {to: 'prefab'}));
    this.hidePrefab = action('Unset the prefab’s value', () => this.#afterTyped('unset'));
    this.inherit = action('Use the prefab’s value', () => this.#afterTyped('inherit'));
    this.inherit.hidden = true;
    this.details = h('div', {class: 'details'}, h('p', {class: 'hint'}, doc ? `${doc} (${this.#about()})` : this.#about()),
      this.raw, h('div', {class: 'actions'}, this.toTemplate, this.toPrefab, this.hidePrefab, this.inherit),
      this.layers); // last, since they arrive later and would move the buttons from under the mouse
    this.element.append(this.details);
    this.#showDetails();
  }

  async #showDetails() {
    const p = this.property, [first] = this.request.object, node = model.byId.get(first);
    const fixed = p.readOnly || p.name === 'name' || p.name === 'template' || p.layer === 'temporary';
    this.raw.show(p.value, p.mixed);
    this.raw.disabled = Boolean(p.readOnly);
    this.toTemplate.hidden = fixed;
    const template = node?.template || baseName(p.formatTemplate);
    this.toTemplate.disabled = !template || p.mixed || p.layer === 'template';
    this.toTemplate.title = template ? `Give this value to everything with the template ${template}` : 'The object has no template';
    this.toPrefab.hidden = fixed || !node?.inPrefab || p.mixed || p.layer !== 'override';
    this.hidePrefab.hidden = fixed || p.layer !== 'prefab';
    const state = JSON.stringify([p.value, p.layer, node?.template, model.status]);
    if (state === this.#explained) return;
    this.#explained = state;
    const {layers} = await call('get', {object: first, property: p.name}).catch(() => ({layers: []}));
    if (state !== this.#explained) return;
    this.inherit.hidden = fixed || !layers.some(layer => layer.unset && layer.layer === 'override');
    if (p.played) {
      const own = layers.findLast(layer => layer.wins);
      if (own?.layer === 'override') own.layer = 'play';
    }
    this.layers.replaceChildren(...layers.reverse().map(layer => h('li', {class: layer.wins ? 'wins' : '', 'data-layer': layer.layer},
      h('span', {class: 'layer'}, layer.layer),
      layer.unset ? h('em', {}, 'unset') : h('code', {}, layer.value),
      h('small', {title: layer.position}, [layer.layer !== 'prefab' && layer.source, baseName(layer.position)].filter(Boolean).join(' · ')))));
  }
}
