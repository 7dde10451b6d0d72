// The object tree. Only the rows in sight have elements.

import {call, write} from './api.js';
import {$, complain, h, icon, keepChildren, perFrame, plural, setText} from './dom.js';
import {colorOf, emit, isNamed, labelOf, model, on, select, selected, toggle} from './model.js';
import {askReasons, clearSearch, found, searchAgain, searched} from './search.js';
import {enableDrop} from './tree-drop.js';
import {showSwitches} from './visibility.js';

const rowHeight = 24, tree = $('tree'), content = tree.firstElementChild, search = $('search');

let rows = []; // the nodes that are not folded away
let matches = null; // while searching, the nodes that fit
let leading = null; // while searching, the nodes above those
let lastRow = 0; // where the cursor was, for the keys to go on from if its node goes
let cursor = null, anchor = null, revealing = false, listedQuery = '';
let elements = new Map(); // by node

// A small level starts unfolded, but for the insides of prefabs.
const isOpen = node => Boolean(matches) || (node.open ??= node.depth === 0 || model.nodes.length < 300 && !node.children[0]?.inPrefab);

function list() {
  matches = found.ids && new Set(model.nodes.filter(node => found.ids.has(node.id)));
  if (matches) {
    leading = new Set();
    for (const node of matches) for (let above = node.parent; above && !leading.has(above); above = above.parent) leading.add(above);
    rows = model.nodes.filter(node => matches.has(node) || leading.has(node));
  } else {
    let folded = Infinity;
    rows = model.nodes.filter(node => {
      if (node.depth > folded) return false;
      folded = node.children.length && !isOpen(node) ? node.depth : Infinity;
      return true;
    });
  }
  content.style.height = `${rows.length * rowHeight}px`;
  const total = plural(model.nodes.length, 'object');
  if (!model.loading) setText($('count'), matches ? `${matches.size.toLocaleString('en')} of ${total}` : total);
  draw();
}

// wordReason keeps the end of a path, which the row would cut off.
const wordReason = ({property, value}) => `${property}: ${value.slice(0, 300).replace(/^\S*[/\\](?=\S*\.\w+$)/, '…/')}`;

function fill(element, node) {
  const color = node.shape && (node.shape.color || node.shape.size) ? colorOf(node) : '';
  const notes = [isNamed(node) && node.class, node.template, node.spawned && 'spawned'].filter(Boolean).join(' · ');
  const [swatch, label, about, note] = ['.swatch', '.label', '.about', 'small'].map(part => element.querySelector(part));
  const reason = matches && found.reasons.get(node.id), telling = reason ? wordReason(reason) : node.about;
  swatch.style.background = color;
  swatch.className = `swatch ${color ? '' : 'hollow'} ${node.shape?.size && !node.shape.round || node.children.length ? '' : 'round'}`;
  setText(label, labelOf(node));
  setText(about, telling);
  about.classList.toggle('reason', Boolean(reason));
  setText(note, notes);
  element.title = [labelOf(node), node.about, reason && `${reason.property}: ${reason.value.slice(0, 300)}`, notes].filter(Boolean).join('\n');
  element.className = ['node', node === cursor && 'cursor', node.inPrefab && 'prefab', node.spawned && 'spawned',
    matches && !matches.has(node) && 'context'].filter(Boolean).join(' ');
  element.style.paddingLeft = `${4 + Math.min(node.depth, 12) * 14}px`;
  Object.assign(element, {
    ariaSelected: model.selection.has(node.id), ariaExpanded: (matches ? leading.has(node) : node.children.length) ? isOpen(node) : null,
    ariaLevel: node.depth + 1, ariaPosInSet: node.index + 1, ariaSetSize: node.parent?.children.length ?? 1,
  });
  showSwitches(element, node);
}

const draw = perFrame(() => {
  const first = Math.max(0, Math.floor(tree.scrollTop / rowHeight) - 8), old = elements;
  elements = new Map();
  rows.slice(first, first + Math.ceil(tree.clientHeight / rowHeight) + 16).forEach((node, i) => {
    const element = old.get(node) ?? h('div', {id: `node-${node.id}`, role: 'treeitem', draggable: 'true'},
      h('span', {class: 'twist'}, icon('chevron')), h('span', {class: 'swatch'}), h('span', {class: 'label'}), h('span', {class: 'about'}), h('small'));
    element.style.top = `${(first + i) * rowHeight}px`;
    fill(element, node);
    elements.set(node, element);
  });
  keepChildren(content, [...elements.values()]);
  if (matches) askReasons([...elements.keys()].map(node => node.id));
  if (elements.has(cursor)) tree.setAttribute('aria-activedescendant', `node-${cursor.id}`);
  else tree.removeAttribute('aria-activedescendant');
});

// reveal unfolds and scrolls to the selection, once its node is there.
function reveal() {
  const node = model.selection.has(cursor?.id) ? cursor : selected().at(-1);
  if (!node) return;
  if (found.behind && !rows.includes(node)) return void searchAgain(); // it may be a new object that fits
  revealing = false;
  cursor = node;
  if (!model.selection.has(anchor?.id)) anchor = node;
  if (!rows.includes(node)) {
    for (let above = node.parent; above; above = above.parent) above.open = true;
    clearSearch();
  }
  lastRow = rows.indexOf(node);
  const top = lastRow * rowHeight;
  tree.scrollTop = Math.min(top, Math.max(tree.scrollTop, top + rowHeight - tree.clientHeight));
}

function fold(node, open) {
  node.open = open;
  list();
}

function goTo(node, {shiftKey} = {}) {
  if (!node) return;
  cursor = node;
  if (shiftKey && rows.includes(anchor)) {
    const ends = [rows.indexOf(anchor), rows.indexOf(node)];
    select(rows.slice(Math.min(...ends), Math.max(...ends) + 1).filter(row => row === node || !matches || matches.has(row)).map(row => row.id));
  } else {
    anchor = node;
    select([node.id]);
  }
}

const nodeAt = e => model.byId.get(Number(e.target.closest('.node')?.id.slice('node-'.length)));

tree.onclick = e => {
  const node = nodeAt(e);
  if (!node) return;
  if (e.target.closest('.twist') && node.children.length) {
    fold(node, !isOpen(node));
  } else if (e.ctrlKey || e.metaKey) {
    cursor = anchor = node;
    toggle(node.id);
  } else {
    goTo(node, e);
  }
};

tree.ondblclick = e => nodeAt(e) && !e.target.closest('.twist') && emit('frame', [nodeAt(e)]);

function reorder(by) {
  const siblings = cursor?.parent?.children;
  if (!siblings?.[cursor.index + by]) return;
  write('move', {object: cursor.id, parent: cursor.parent.id, before: siblings[cursor.index + (by < 0 ? -1 : 2)]?.id}).catch(complain);
}

tree.onkeydown = e => {
  const at = rows.indexOf(cursor), page = Math.floor(tree.clientHeight / rowHeight);
  const rowAfter = by => at >= 0 ? at + by : lastRow + by - (by > 0);
  const step = by => e.altKey ? reorder(Math.sign(by)) : goTo(rows[Math.max(0, Math.min(rowAfter(by), rows.length - 1))], e);
  const unfolded = cursor?.children.length && isOpen(cursor);
  const action = e.ctrlKey || e.metaKey ? {a: () => select([...matches ?? rows].map(node => node.id))}[e.key] : {
    ArrowDown: () => step(1), ArrowUp: () => step(-1), PageDown: () => step(page), PageUp: () => step(-page),
    Home: () => goTo(rows[0], e), End: () => goTo(rows.at(-1), e),
    ArrowRight: () => unfolded ? step(1) : cursor && fold(cursor, true),
    ArrowLeft: () => unfolded && !matches ? fold(cursor, false) : goTo(cursor?.parent),
    Enter: () => $('properties').querySelector('input, textarea, select')?.focus(),
    Escape: () => select([]),
  }[e.key];
  if (action) {
    e.preventDefault();
    action();
  }
};

search.onkeydown = async e => {
  if (e.key !== 'Enter' && e.key !== 'ArrowDown' || !search.value.trim()) return;
  e.preventDefault();
  await searched();
  if (!matches) return;
  try {
    if (matches.size) goTo([...matches].find(node => node.name === search.value.trim()) ?? matches.values().next().value);
    else select((await call('find', {address: search.value.trim()})).objects.map(o => o.id));
    tree.focus();
  } catch (error) {
    complain(found.error ?? error);
  }
};

tree.onscroll = draw;
on('visibility', draw);
new ResizeObserver(draw).observe(tree);
enableDrop(tree, nodeAt);

on('tree', () => {
  if (cursor && !model.byId.has(cursor.id)) cursor = null;
  list();
  if (revealing) reveal();
});
on('rows', draw);
on('reasons', draw);
on('found', () => {
  const changed = listedQuery !== (listedQuery = search.value.trim());
  if (changed) tree.scrollTop = 0;
  list();
  if (revealing || changed && !matches) reveal();
});
on('selection', () => {
  revealing = model.selection.size > 0;
  reveal();
  draw();
});
