// What the pointer and the keys do in the view.

import {isLayer} from './art.js';
import {$, drag, perFrame, setText} from './dom.js';
import {covers, extentOf} from './geometry.js';
import {model, on, select, selected, toggle, topmost} from './model.js';
import {movable, Mover} from './move.js';
import {snapped} from './numbers.js';
import {inSight, screenX, screenY} from './paint.js';
import {below, camera, clampZoom, draw, marks, nodesAt, place, pointAt, redraw, settings, touch} from './stage.js';
import {snapStep} from './viewbar.js';

const canvas = $('view');
const wobble = 4; // pixels that a hand strays by

let spaceHeld = false, pointer = null, nudge = null, revealing = null;

// fineStep is a round distance of about a pixel.
const fineStep = () => 10 ** Math.round(Math.log10(1 / camera.zoom));

// What a drag does is {move(dx, dy, event), cancel()}.

function panner() {
  const {u, v} = camera;
  const move = (dx, dy) => {
    Object.assign(camera, {u: u - dx / camera.zoom, v: v - dy / camera.zoom});
    touch();
  };
  return {move, cancel: () => move(0, 0)};
}

// enclosed returns the nodes whose figures pass a test. A parent counts only with all that is
// drawn below it, and not if it is a mere point that holds one thing.
function enclosed(passes) {
  const inside = new Map(), broken = new Set(), found = [];
  for (const node of model.nodes.toReversed()) {
    if (!node.parent || node.hidden) continue;
    const figure = isLayer(node) ? null : node.figure;
    const held = inside.get(node) ?? 0, whole = !broken.has(node) && !(figure && node.locked) && (!figure || passes(figure));
    const isHolder = held > 0 && !figure?.edges;
    if (!whole) broken.add(node.parent);
    else if (figure && (!isHolder || held > 1)) found.push(node);
    inside.set(node.parent, (inside.get(node.parent) ?? 0) + held + (figure && !isHolder ? 1 : 0));
  }
  return found.reverse();
}

function bander(down) {
  const from = pointAt(down), before = [...model.selection], kept = down.ctrlKey || down.metaKey ? before : [];
  const move = (dx, dy, e) => {
    const to = pointAt(e), within = (middle, half, a, b) => middle - half >= Math.min(a, b) && middle + half <= Math.max(a, b);
    marks.band = [screenX(camera, from.u), screenY(camera, from.v), dx, dy];
    select([...kept, ...enclosed(f => within(f.u, f.w, from.u, to.u) && within(f.v, f.h, from.v, to.v)).map(node => node.id)]);
  };
  return {move, cancel: () => select(before)};
}

function carrier(held) {
  const mover = new Mover(held);
  let moved = false;
  const move = (dx, dy) => {
    const [du, dv] = [dx, dy].map(pixels => Math.abs(pixels) < wobble ? 0 : pixels / camera.zoom);
    moved = true;
    if (snapStep()) mover.to(du, dv, snapStep(), true);
    else mover.to(snapped(du, fineStep()), snapped(dv, fineStep()), fineStep());
  };
  return {move, cancel: () => moved && mover.cancel()};
}

// isGround is true of what is large on the screen, or has several smaller things on it.
function isGround(node) {
  if (!node.figure.edges) return false;
  if (node.children.some(isLayer)) return true;
  if (2 * Math.max(node.figure.w, node.figure.h) * camera.zoom > Math.min(camera.width, camera.height) / 3) return true;
  const liesOnIt = other => other.figure && !other.hidden && other !== node && extentOf(other) < extentOf(node) / 4 && covers(node, other.figure.u, other.figure.v, 0);
  return model.nodes.filter(liesOnIt).length > 2;
}

// dragger decides what a drag does. Whatever is selected moves, by any part of it. Else an
// object does, with the whole of its instance, but on the ground a drag pans.
function dragger(down, hits) {
  if (down.button !== 0 || spaceHeld) return panner();
  if (down.shiftKey) return bander(down);
  const isSelected = node => Boolean(node?.parent) && (model.selection.has(node.id) || isSelected(node.parent));
  const chosen = hits.all.find(isSelected);
  let held = hits.visible.find(node => node.parent && !isGround(node));
  if (chosen && (!held || !isGround(chosen))) return carrier(chosen);
  if (!held) return panner();
  while (held.inPrefab && !isSelected(held)) held = held.parent;
  if (!isSelected(held)) select([held.id]);
  return carrier(held);
}

// A second click on one spot goes on to what lies under the selection.
function click(e, hits) {
  if (e.shiftKey || e.ctrlKey || e.metaKey) return hits.length && toggle(hits[0].id);
  const again = model.selection.size === 1 && Math.hypot(e.clientX - click.x, e.clientY - click.y) < 3;
  const at = again ? hits.findIndex(node => model.selection.has(node.id)) : -1;
  Object.assign(click, {x: e.clientX, y: e.clientY});
  select(hits.length ? [hits[(at + 1) % hits.length].id] : []);
}

canvas.onpointerdown = down => {
  const hits = nodesAt(pointAt(down));
  let dragging = null;
  marks.hovered = null;
  drag(down, (dx, dy, e) => {
    if (!dragging && Math.hypot(dx, dy) >= wobble) dragging = dragger(down, hits);
    dragging?.move(dx, dy, e);
  }, cancelled => {
    if (cancelled) dragging?.cancel();
    else if (!dragging && down.button === 0) click(down, hits.all);
    marks.band = null;
    draw();
  });
};

const hover = perFrame(() => {
  const point = pointer && pointAt(pointer), {side} = settings;
  const coordinate = (value, axis) => snapped(value * (axis[0] + axis[1] + axis[2]), fineStep());
  setText($('pointer'), point ? `${side.axes[0]} ${coordinate(point.u, side.right)}   ${side.axes[1]} ${coordinate(point.v, side.down)}` : '');
  const hovered = point && !pointer.buttons ? nodesAt(point).all[0] : null;
  if (hovered !== marks.hovered) draw();
  marks.hovered = hovered;
});

canvas.onpointermove = canvas.onpointerleave = e => {
  pointer = e.type === 'pointermove' ? e : null;
  hover();
};
canvas.oncontextmenu = e => e.preventDefault();

function zoomAbout({u, v}, factor) {
  const zoom = clampZoom(camera.zoom * factor), kept = camera.zoom / zoom;
  Object.assign(camera, {zoom, u: u + (camera.u - u) * kept, v: v + (camera.v - v) * kept});
  touch();
}

canvas.addEventListener('wheel', e => {
  e.preventDefault();
  zoomAbout(pointAt(e), Math.exp(-e.deltaY * (e.deltaMode ? 0.05 : e.ctrlKey ? 0.01 : 0.0015)));
}, {passive: false});

function arrow(e, [x, y]) {
  if (e.shiftKey || !selected().some(node => node.parent) || !movable().length) return panner().move(-40 * x, -40 * y);
  // Presses in quick succession add up, since the game may not have answered the last.
  if (nudge?.selection !== model.selection || e.timeStamp - nudge.time > 1000) nudge = {selection: model.selection, mover: new Mover(), u: 0, v: 0};
  const step = snapStep() || 10 ** Math.round(Math.log10(5 / camera.zoom));
  Object.assign(nudge, {time: e.timeStamp, u: nudge.u + x * step, v: nudge.v + y * step});
  nudge.mover.to(nudge.u, nudge.v, step);
}

canvas.onkeydown = e => {
  const direction = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[e.key];
  const factor = {'+': 1.25, '=': 1.25, '-': 0.8}[e.key];
  if (!direction && e.key !== 'Shift') nudge = null;
  if (e.ctrlKey || e.metaKey || e.altKey) return;
  if (direction) arrow(e, direction);
  else if (factor) zoomAbout({...camera}, factor);
  else if (e.key === ' ') spaceHeld = true;
  else if (e.key === 'Escape') select([]);
  else return;
  e.preventDefault();
};
canvas.onkeyup = canvas.onblur = () => spaceHeld = false;

// reveal pans to a selection that is out of sight, once its nodes are there.
function reveal() {
  if (revealing !== model.selection || !selected().length) return;
  revealing = null;
  const figures = topmost(selected()).flatMap(node => [...below(node)]).map(node => node.figure).filter(Boolean);
  if (!figures.length || figures.some(figure => inSight(camera, figure))) return;
  Object.assign(camera, {u: figures[0].u, v: figures[0].v});
  redraw();
}

on('reveal', () => {
  revealing = model.selection;
  reveal();
});
on('tree', () => queueMicrotask(reveal)); // after the nodes are placed
on('rows', nodes => place(topmost(nodes)));
on('selection', draw);
on('theme', redraw);
