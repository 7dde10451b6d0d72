// The view's camera and picture. A picture that takes long to paint is kept, and
// only shifted while the user pans, zooms or drags.

import {hitOf, isLayer} from './art.js';
import {$, perFrame} from './dom.js';
import {boundsOf, covers, extentOf, inPaintOrder, project, solidSides} from './geometry.js';
import {model, on, selected} from './model.js';
import {isPivot, paintGrid, paintLabels, paintMarks, paintNodes, paintRulers, screenX, screenY} from './paint.js';
import {inSceneOrder, paintScene} from './scene.js';
import {inherit} from './visibility.js';

export const camera = {u: 0, v: 0, zoom: 20, width: 1, height: 1};
export const settings = {side: solidSides[0], sizeUnit: 1, corner: false};
export const marks = {hovered: null, band: null};

const canvas = $('view'), kept = document.createElement('canvas');

let scene = [], plain = []; // the shown nodes that a format draws, and the others that have figures
let drawn = []; // those of both that are no layers
let sorted = false, keptCamera = null, stale = true, cost = 0, painted = 0, touched = 0, timer;

function surface(element) {
  const width = Math.round(camera.width * devicePixelRatio), height = Math.round(camera.height * devicePixelRatio);
  if (element.width !== width || element.height !== height) Object.assign(element, {width, height});
  const context = element.getContext('2d');
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

function repaint(colors) {
  const start = performance.now();
  if (!sorted) {
    scene = inSceneOrder(model.nodes[0]);
    plain = inPaintOrder(model.nodes.filter(node => node.figure && !node.art && !node.hidden));
    drawn = [...scene.filter(node => node.figure && !isLayer(node)), ...plain];
  }
  const context = surface(kept), work = paintScene(context, camera, scene, 2 * cost);
  paintNodes(context, camera, colors, plain);
  paintLabels(context, camera, colors, drawn);
  [sorted, stale, keptCamera, painted] = [true, work.unfinished, {...camera}, work.unfinished ? 0 : performance.now()];
  cost = drawn.length > 3000 || work.pieces > 200 ? performance.now() - start - work.spent : 0;
  if (stale) draw();
}

export const draw = perFrame(() => {
  const style = getComputedStyle(canvas);
  const colors = {ink: style.color, paper: style.backgroundColor, accent: style.caretColor, edge: style.borderColor};
  clearTimeout(timer);
  if (stale) {
    const wait = cost < 12 ? 0 : Math.max(touched + 200, painted + 3 * cost) - performance.now();
    if (wait <= 0) repaint(colors);
    else timer = setTimeout(draw, wait);
  }
  const context = surface(canvas), scale = camera.zoom / keptCamera.zoom;
  paintGrid(context, camera, colors);
  const width = keptCamera.width * scale, height = keptCamera.height * scale;
  context.drawImage(kept, screenX(camera, keptCamera.u) - width / 2, screenY(camera, keptCamera.v) - height / 2, width, height);
  paintMarks(context, camera, colors, {...marks, selection: selected()});
  paintRulers(context, camera, colors, settings.side);
  if (!drawn.length && !model.loading && !model.nodes.some(node => node.figure)) {
    Object.assign(context, {fillStyle: colors.ink, font: '13px system-ui, sans-serif', textAlign: 'center'});
    context.fillText('No object has a position to draw.', camera.width / 2, camera.height / 2 - 10);
  }
});

export function redraw() {
  stale = true;
  draw();
}

// touch tells that the user is busy, so that a costly picture can wait.
export function touch() {
  touched = performance.now();
  redraw();
}

export function* below(node) {
  for (const stack = [node]; stack.length;) {
    const next = stack.pop();
    yield next;
    for (const child of next.children) stack.push(child);
  }
}

// place works out again where some nodes are, and all below them.
export function place(nodes = model.nodes) {
  const update = node => {
    inherit(node);
    project(node, settings);
  };
  if (nodes === model.nodes) nodes.forEach(update);
  else for (const top of nodes) for (const node of below(top)) update(node);
  sorted = false;
  redraw();
}

const measure = () => Object.assign(camera, {width: Math.max(canvas.clientWidth, 1), height: Math.max(canvas.clientHeight, 1)});

export const clampZoom = zoom => Math.max(1e-6, Math.min(zoom, 1e6));

export function frame(nodes) {
  const bounds = boundsOf(nodes.filter(node => !node.hidden)) ?? boundsOf(nodes);
  if (!bounds) return;
  measure(); // a page in the background has not been told its size
  const {left, right, top, bottom} = bounds, u = (left + right) / 2, v = (top + bottom) / 2;
  const zoom = Math.min(camera.width / (right - left), camera.height / (bottom - top)) * (nodes.length > 1 ? 0.85 : 0.3);
  if (Number.isFinite(u + v)) Object.assign(camera, {u, v, zoom: Number.isFinite(zoom) ? clampZoom(zoom) : Math.max(camera.zoom, 20)});
  redraw();
}

// pointAt is the point of the plane under a pointer.
export function pointAt({clientX, clientY}) {
  const box = canvas.getBoundingClientRect();
  return {u: camera.u + (clientX - box.left - camera.width / 2) / camera.zoom, v: camera.v + (clientY - box.top - camera.height / 2) / camera.zoom};
}

// nodesAt returns the nodes that can be picked at a point: the "visible" ones, the smallest first,
// and "all", which goes on with those that are covered there, and then those that are transparent.
export function nodesAt({u, v}) {
  const slack = node => (node.figure.edges ? 2 : isPivot(node) ? 3 : 6) / camera.zoom;
  const near = drawn.filter(node => node.figure && !node.locked && covers(node, u, v, slack(node))).reverse();
  const visible = [], covered = [], clear = [];
  let isCovered = false;
  for (const node of near) {
    const hit = node.art && node.figure.edges ? hitOf(node, u, v, slack(node)) : 'shape';
    if (hit === 'clear') clear.push(node);
    else if (hit) (isCovered ? covered : visible).push(node);
    isCovered ||= hit === 'opaque';
  }
  visible.sort((a, b) => extentOf(a) - extentOf(b));
  return {visible, all: [...visible, ...covered, ...clear]};
}

// isSettled is true once the picture has all that has arrived.
export const isSettled = () => !stale;

on('visibility', () => {
  model.nodes.forEach(inherit);
  sorted = false;
  redraw();
});
on('art', ({resized}) => resized ? place() : redraw());

new ResizeObserver(() => {
  measure();
  touch();
}).observe(canvas);
