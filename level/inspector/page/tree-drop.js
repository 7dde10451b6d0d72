// Dragging rows of the tree to another place or parent.

import {write} from './api.js';
import {complain} from './dom.js';
import {model} from './model.js';

export function enableDrop(tree, nodeAt) {
  let dragged = [], marked = null;

  function unmark() {
    delete marked?.dataset.drop;
  }

  tree.ondragstart = e => {
    const {id} = nodeAt(e);
    dragged = model.selection.has(id) ? model.nodes.filter(node => model.selection.has(node.id)).map(node => node.id) : [id];
    e.dataTransfer.effectAllowed = 'move';
    e.dataTransfer.setData('application/x-level-objects', dragged.join(' '));
  };

  tree.ondragover = e => {
    unmark();
    const node = nodeAt(e);
    if (!node || !dragged.length || dragged.includes(node.id)) return;
    e.preventDefault();
    marked = e.target.closest('.node');
    const part = (e.clientY - marked.getBoundingClientRect().top) / marked.offsetHeight;
    marked.dataset.drop = node.parent && part < 0.25 ? 'before' : node.parent && part > 0.75 ? 'after' : 'into';
  };

  tree.ondrop = e => {
    e.preventDefault();
    const node = nodeAt(e), where = marked.dataset.drop, moving = new Set(dragged);
    const parent = where === 'into' ? node : node.parent;
    const before = where === 'into' ? undefined : parent.children.slice(node.index + (where === 'after')).find(other => !moving.has(other.id));
    parent.open = true;
    write('move', {object: dragged, parent: parent.id, before: before?.id, inPlace: true}).catch(complain);
  };

  tree.ondragleave = unmark;
  tree.ondragend = () => {
    dragged = [];
    unmark();
  };
}
