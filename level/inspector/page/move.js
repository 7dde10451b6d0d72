// Moves the selection in the view, by one offset for all.

import {cancel, newGesture, write} from './api.js';
import {complain} from './dom.js';
import {inParent, inWorld} from './geometry.js';
import {selected, topmost} from './model.js';
import {snapped, tidy} from './numbers.js';
import {settings, touch} from './stage.js';

// carriers returns the nodes whose positions change when a node moves. An instance can be
// given a position, and another node without one moves by its children. A locked one stays.
function carriers(node) {
  if (node.locked) return [];
  if (node.shape?.pinned) return [node.parent];
  return node.shape || node.class === 'instance' ? [node] : node.children.flatMap(carriers);
}

export const movable = () => topmost([...new Set(topmost(selected()).flatMap(carriers))]);

// rounded cuts short the odd numbers that an offset has in a turned parent's terms.
function rounded(shift, offset, step) {
  const fine = 10 ** (Math.floor(Math.log10(step)) - 2);
  return shift.map(part => offset.some(same => Math.abs(Math.abs(same) - Math.abs(part)) < 1e-9) ? tidy(part) : snapped(part, fine));
}

// Mover is one gesture. With a grid, the node that is held snaps to it, and the others keep
// their distances from that.
export class Mover {
  #gesture = newGesture();
  #lead;
  #start;
  #groups; // of nodes whose parents are turned alike

  constructor(held) {
    const nodes = movable(), moving = new Set(nodes);
    while (held && !moving.has(held)) held = held.parent;
    this.#lead = held ?? nodes[0];
    this.#start = this.#lead?.shape?.pos ?? [0, 0, 0];
    this.#groups = [...Map.groupBy(nodes, node => node.parent?.matrix).values()];
  }

  // to puts the nodes at a distance on the screen's plane from where they were.
  to(du, dv, step, onGrid = false) {
    if (!this.#lead) return;
    const {right, down} = settings.side, offset = right.map((_, i) => right[i] * du + down[i] * dv);
    const snap = (part, i) => Math.abs(part) < 1e-9 ? 0 : snapped(this.#start[i] + part, step) - this.#start[i];
    const ofLead = onGrid && inParent(this.#lead, offset).map(snap), common = onGrid ? inWorld(this.#lead, ofLead) : offset;
    const shifts = new Map();
    for (const nodes of this.#groups) {
      const shift = inParent(nodes[0], common), isLeads = onGrid && shift.every((part, i) => Math.abs(part - ofLead[i]) < 1e-9);
      const by = isLeads ? ofLead.map(tidy) : rounded(shift, common, step);
      if (!shifts.has(`${by}`)) shifts.set(`${by}`, {by, object: []});
      for (const node of nodes) shifts.get(`${by}`).object.push(node.id);
    }
    touch();
    write('shift', {shifts: [...shifts.values()], gesture: this.#gesture}).catch(complain);
  }

  cancel() {
    cancel(this.#gesture).catch(complain);
  }
}
