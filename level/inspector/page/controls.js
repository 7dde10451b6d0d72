// A control for each kind. One is made from a row, which has the property, the id
// for its label, set(request) and refuse(reason), and is {elements, show(property)}.

import {newGesture} from './api.js';
import {h, iconButton} from './dom.js';
import {numberField, slider, textField} from './fields.js';
import {labelOf, matcher, model, select} from './model.js';
import {pick} from './picker.js';

function text(row) {
  const field = textField({id: row.id}, value => row.set({value}), 'textarea');
  return {elements: [field], show: p => field.show(p.value, p.mixed)};
}

const truthWords = [['false', 'true'], ['no', 'yes'], ['off', 'on'], ['0', '1']];

// truthLike spells a truth value in the words and the case of another.
export function truthLike(like, checked) {
  const word = (truthWords.find(pair => pair.includes(like.toLowerCase())) ?? truthWords[0])[Number(checked)];
  if (/^[A-Z]+$/.test(like)) return word.toUpperCase();
  return /^[A-Z]/.test(like) ? word[0].toUpperCase() + word.slice(1) : word;
}

function checkbox(row) {
  const box = h('input', {id: row.id, type: 'checkbox', onchange: () => row.set({value: truthLike(row.property.value.trim(), box.checked)})});
  const word = h('span', {class: 'hint'});
  return {
    elements: [box, word],
    show(p) {
      Object.assign(box, {checked: Boolean(p.checked), indeterminate: Boolean(p.mixed)});
      word.textContent = p.mixed ? 'mixed' : p.value;
    },
  };
}

function number(row) {
  // The game would take any text for an untyped number, and read "2,5" as two.
  const apply = (value, gesture) => row.property.kind || Number.isFinite(Number(value)) ? row.set({value, gesture})
    : row.refuse(`“${value}” is not one number; decimals follow a point. The badge opens the raw text, which takes anything.`);
  const field = numberField({id: row.id}, () => row.property, apply);
  const range = slider(`${row.property.name} slider`, (value, gesture) => {
    field.show(value);
    apply(value, gesture);
  });
  return {
    elements: [field, range],
    show(p) {
      field.show(p.value, p.mixed);
      range.show(p);
      if (p.value.length > 7) field.classList.add('long'); // for good, so that the slider holds still
    },
  };
}

function vector(row) {
  const fields = [], elements = row.property.parts.map((_, component) => {
    const axis = 'xyzw'[component], handle = h('span', {class: `axis ${axis}`, title: 'Drag to change', 'aria-hidden': 'true'}, axis);
    fields.push(numberField({id: !component && row.id, 'aria-label': `${row.property.name} ${axis}`}, () => row.property,
      (value, gesture) => row.set({value, component, gesture}), handle));
    return h('span', {class: 'component'}, handle, fields[component]);
  });
  return {elements, show: p => fields.forEach((field, i) => field.show(p.parts[i], p.parts[i] === ''))};
}

export const toHex = numbers => `#${numbers.map(c => Math.round(255 * Math.max(0, Math.min(c, 1))).toString(16).padStart(2, '0')).join('')}`;

function color(row) {
  const field = textField({id: row.id}, value => row.set({value}));
  let gesture = null;
  const well = h('input', {
    type: 'color', 'aria-label': `${row.property.name} picker`,
    oninput: () => row.paint({color: well.value, gesture: gesture ??= newGesture()}),
    onchange: () => gesture = null,
    onblur: () => gesture = null,
  });
  return {
    elements: [well, field],
    show(p) {
      field.show(p.value, p.mixed);
      if (!gesture) well.value = toHex(p.shade ?? [0, 0, 0]);
    },
  };
}

// menu offers choices. Where blank is given, it names the choice of nothing.
function menu(row, choicesOf, blank) {
  const list = h('select', {id: row.id});
  list.onchange = () => list.value === '' && blank ? row.unset() : row.set({value: list.value});
  let shown;
  return {
    elements: [list],
    show(p) {
      const choices = [...blank ? [''] : [], ...choicesOf(p)], odd = p.mixed ? 'mixed' : choices.includes(p.value) ? null : p.value;
      if (shown !== (shown = JSON.stringify([choices, odd]))) {
        list.replaceChildren(...odd === null ? [] : [h('option', {disabled: true}, odd)], ...choices.map(value => h('option', {value}, value || blank)));
      }
      const index = odd === null ? choices.indexOf(p.value) : 0;
      if (list.selectedIndex !== index) list.selectedIndex = index;
    },
  };
}

function whereIs(node) {
  const steps = [];
  for (let above = node.parent; above?.parent; above = above.parent) steps.unshift(labelOf(above));
  return [node.name ? node.class : `no. ${node.index + 1}`, steps.join('/')].filter(Boolean).join(' in ');
}

function reference(row) {
  const field = textField({id: row.id, placeholder: 'nothing'}, value => row.set({value})), name = row.property.name;
  const go = iconButton('go', `Go to the object of ${name}`, () => select([row.property.target]));
  const choose = iconButton('pick', `Pick an object for ${name}`, async () => {
    const target = await pick(`Pick an object for ${name}`, query => {
      const found = model.nodes.filter(matcher(query));
      const items = [...found.filter(node => node.name), ...found.filter(node => !node.name)].slice(0, 200)
        .map(node => ({label: `${labelOf(node)} ${node.about}`.trim(), note: whereIs(node), value: node.id}));
      return query ? items : [{label: 'nothing', value: 0}, ...items];
    });
    if (target !== undefined) row.set(target ? {target} : {value: ''});
  });
  return {
    elements: [field, choose, go],
    show(p) {
      field.show(p.value, p.mixed);
      go.disabled = !p.target;
    },
  };
}

const template = row => menu(row, () => model.schema.templates, 'none');
const choice = row => menu(row, p => p.choices ?? []);

// controlFor falls back on text for a value that its kind's control can't show.
export function controlFor(p) {
  if (p.name === 'template') return template;
  if (/[\r\n]/.test(p.value) && !p.parts) return text;
  if (p.control.startsWith('vec')) return p.parts ? vector : text;
  if (p.control === 'duration') return p.numbers?.length === 1 ? number : text;
  return {bool: checkbox, int: number, uint: number, float: number, color, enum: choice, ref: reference}[p.control] ?? text;
}
