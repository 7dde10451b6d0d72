// Hides and locks objects in the view. That changes no file, and is remembered for each level.

import {$, h, icon} from './dom.js';
import {recall, remember} from './memory.js';
import {emit, labelOf, model, on, selected, topmost} from './model.js';

const switches = {
  hidden: {key: 'h', icons: ['eye', 'shut'], verbs: ['Hide', 'Show']},
  locked: {key: 'l', icons: ['unlocked', 'lock'], verbs: ['Lock', 'Unlock']},
};

const choices = new Map(); // by id: what the user has set, over what the file says
let memoryKey, recalled = null;

const isOn = (node, name) => choices.get(node.id)?.[name] ?? Boolean(node.art?.[name]);

// inherit gives a node, whose parent has been through it, what holds for all below an object.
export function inherit(node) {
  node.hidden = Boolean(node.parent?.hidden) || isOn(node, 'hidden');
  node.locked = Boolean(node.parent?.locked) || isOn(node, 'locked');
}

function flip(nodes, name) {
  const wanted = !nodes.every(node => isOn(node, name));
  for (const node of nodes) {
    const choice = {...choices.get(node.id), [name]: wanted};
    if (wanted === Boolean(node.art?.[name])) delete choice[name];
    if (Object.keys(choice).length) choices.set(node.id, choice);
    else choices.delete(node.id);
  }
  keep();
  emit('visibility');
}

// showSwitches gives a row of the tree its eye and its lock.
export function showSwitches(row, node) {
  for (const [name, {icons, verbs}] of Object.entries(switches)) {
    const button = row.querySelector(`[data-switch=${name}]`) ?? row.appendChild(newSwitch(node, name));
    const state = Number(isOn(node, name));
    if (button.ariaPressed !== String(Boolean(state))) button.replaceChildren(icon(icons[state]));
    Object.assign(button, {ariaPressed: Boolean(state), ariaLabel: `${verbs[0]} ${labelOf(node)}`, title: `${verbs[state]} in the view`});
  }
  row.classList.toggle('hidden', Boolean(node.hidden));
}

function newSwitch(node, name) {
  const onclick = e => {
    e.stopPropagation();
    flip([node], name);
  };
  const onmousedown = e => e.preventDefault(); // so that the keys stay where they are
  return h('button', {class: 'switch', 'data-switch': name, tabindex: -1, onclick, onmousedown, ondblclick: e => e.stopPropagation()});
}

// Ids end with the inspector, so a choice is remembered by the way to its object. A step
// is a class, a name, and how many siblings before it have the same.
function stepsBelow(node) {
  const counts = new Map();
  return node.children.map(child => {
    const alike = `${child.class} ${child.name}`;
    counts.set(alike, (counts.get(alike) ?? 0) + 1);
    return [`${counts.get(alike)} ${alike}`, child];
  });
}

function keep() {
  if (recalled || !model.nodes.length) return;
  const leading = new Set();
  for (const id of choices.keys()) for (let node = model.byId.get(id); node && !leading.has(node); node = node.parent) leading.add(node);
  const describe = node => {
    const below = stepsBelow(node).filter(([, child]) => leading.has(child)).map(([step, child]) => [step, describe(child)]);
    return {own: choices.get(node.id), below: below.length ? Object.fromEntries(below) : undefined};
  };
  remember(memoryKey, describe(model.nodes[0]));
}

function restore(node, {own, below}) {
  if (own) choices.set(node.id, own);
  if (below) for (const [step, child] of stepsBelow(node)) if (below[step]) restore(child, below[step]);
}

export function recallSwitches(level) {
  memoryKey = `switches ${level}`;
  recalled = recall(memoryKey);
}

on('tree', () => {
  if (recalled) restore(model.nodes[0], recalled);
  recalled = null;
});
addEventListener('pagehide', () => choices.size && keep()); // since objects may have been renamed or moved

for (const pane of [$('tree'), $('view')]) {
  pane.addEventListener('keydown', e => {
    const name = Object.keys(switches).find(name => switches[name].key === e.key.toLowerCase());
    if (!name || e.ctrlKey || e.metaKey || e.altKey || e.repeat) return;
    e.preventDefault();
    flip(topmost(selected()), name);
  });
}
