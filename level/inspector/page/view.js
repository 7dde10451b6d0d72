// What the pointer and the keys do in the view.

import {newGesture, write} from './api.js';
import {$, complain, drag, h, perFrame, setText} from './dom.js';
import {flatSides, shiftOf, solidSides} from './geometry.js';
import {model, on, select, selected, toggle, topmost} from './model.js';
import {snapped, tidy} from './numbers.js';
import {screenX, screenY} from './paint.js';
import {below, camera, clampZoom, draw, frame, marks, nodesAt, place, pointAt, redraw, settings, touch} from './stage.js';

const canvas = $('view');

let sides = null, spaceHeld = false, pointer = null, nudge = null;

export function configure({sizeUnit, corner}) {
  Object.assign(settings, {sizeUnit, corner});
  $('unit').value = sizeUnit;
  $('corner').checked = corner;
}

function lookFrom(side) {
  settings.side = side;
  [...$('sides').children].forEach((button, i) => button.ariaPressed = sides[i] === side);
  place();
  frame(model.nodes);
}

function frameWithin(nodes) {
  frame(topmost(nodes).flatMap(node => [...below(node)]));
}

// fineStep is a round distance of about a pixel.
const fineStep = () => 10 ** Math.round(Math.log10(1 / camera.zoom));

// mover returns a function that puts the selection at a distance from where it is now.
function mover() {
  const gesture = newGesture(), starts = topmost(selected().filter(node => node.shape)).map(node => [node, node.shape.pos]);
  const touchedAxes = new Set(); // an axis that the move never changes keeps its text
  return (du, dv, step) => {
    const places = starts.map(([node, start]) => ({
      object: node.id,
      position: shiftOf(node, settings.side, du, dv).map((shift, i) => {
        if (Math.abs(shift) < 1e-9 + Math.hypot(du, dv) * 1e-6) return touchedAxes.has(`${node.id} ${i}`) ? start[i] : null;
        touchedAxes.add(`${node.id} ${i}`);
        return (step ? snapped(start[i] + shift, step) : tidy(start[i] + shift)) || 0;
      }),
    }));
    touch();
    if (places.length) write('place', {places, gesture}).catch(complain);
  };
}

function panner() {
  const {u, v} = camera;
  return (dx, dy) => {
    Object.assign(camera, {u: u - dx / camera.zoom, v: v - dy / camera.zoom});
    touch();
  };
}

function bander(down) {
  const from = pointAt(down), before = down.ctrlKey || down.metaKey ? [...model.selection] : [];
  return (dx, dy, e) => {
    const to = pointAt(e), within = (middle, half, a, b) => middle - half >= Math.min(a, b) && middle + half <= Math.max(a, b);
    marks.band = [screenX(camera, from.u), screenY(camera, from.v), dx, dy];
    select([...before, ...model.nodes.filter(({figure: f, parent}) => f && parent && within(f.u, f.w, from.u, to.u) && within(f.v, f.h, from.v, to.v)).map(node => node.id)]);
  };
}

// dragger decides what a drag does. An object that fills much of the view, such
// as a floor, moves only once it is selected, so that there is room to pan.
function dragger(down, hits) {
  if (down.button !== 0 || spaceHeld) return panner();
  if (down.shiftKey) return bander(down);
  const isSelected = node => model.selection.has(node.id);
  const isSmall = ({figure}) => figure.w * figure.h * 4 * camera.zoom ** 2 < camera.width * camera.height / 10;
  const small = hits.filter(isSmall), held = small.find(isSelected) ?? small[0] ?? hits.find(isSelected);
  if (!held?.parent) return panner();
  if (!isSelected(held)) select([held.id]);
  const move = mover();
  return (dx, dy) => move(dx / camera.zoom, dy / camera.zoom, Math.max($('snap').valueAsNumber, 0) || fineStep());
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
  let move = null;
  marks.hovered = null;
  drag(down, (dx, dy, e) => {
    if (!move && Math.hypot(dx, dy) >= 4) move = dragger(down, hits);
    move?.(dx, dy, e);
  }, up => {
    if (!move && down.button === 0 && up.type === 'pointerup') click(down, hits);
    marks.band = null;
    draw();
  });
};

const hover = perFrame(() => {
  const point = pointer && pointAt(pointer), {side} = settings;
  const coordinate = (value, axis) => snapped(value * (axis[0] + axis[1] + axis[2]), fineStep());
  setText($('pointer'), point ? `${side.axes[0]} ${coordinate(point.u, side.right)}   ${side.axes[1]} ${coordinate(point.v, side.down)}` : '');
  const hovered = point && !pointer.buttons ? nodesAt(point)[0] : null;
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
  if (e.shiftKey || !selected().some(node => node.shape)) return panner()(-40 * x, -40 * y);
  // Presses in quick succession add up, since the game may not have answered the last.
  if (nudge?.selection !== model.selection || e.timeStamp - nudge.time > 1000) nudge = {selection: model.selection, move: mover(), u: 0, v: 0};
  const step = Math.max($('snap').valueAsNumber, 0) || 10 ** Math.round(Math.log10(5 / camera.zoom));
  Object.assign(nudge, {time: e.timeStamp, u: nudge.u + x * step, v: nudge.v + y * step});
  nudge.move(nudge.u, nudge.v, 0);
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

$('frame').onclick = () => frameWithin(model.selection.size ? selected() : model.nodes);
$('unit').oninput = $('corner').onchange = () => {
  Object.assign(settings, {sizeUnit: $('unit').valueAsNumber > 0 ? $('unit').valueAsNumber : 1, corner: $('corner').checked});
  place();
};

on('tree', () => {
  const shapes = model.nodes.filter(node => node.shape);
  const suitable = shapes.length && shapes.every(node => node.shape.flat) ? flatSides : solidSides;
  marks.hovered = null;
  if (sides === suitable) return place();
  sides = suitable;
  $('sides').replaceChildren(...sides.map((side, i) => h('button', {title: `${side.name} (${i + 1})`, onclick: () => lookFrom(side)}, side.name)));
  // A level that stands in one upright plane is only a line from the top.
  place();
  const spreads = axis => shapes.some(node => node.origin[axis] !== shapes[0].origin[axis]);
  lookFrom(sides[sides === solidSides && spreads(1) && !spreads(2) ? 1 : 0]);
});
on('rows', nodes => place(topmost(nodes)));
on('selection', draw);
on('frame', frameWithin);
on('theme', redraw);
