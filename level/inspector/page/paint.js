// Draws the view. A camera is the point u v at the middle of a canvas of width by
// height pixels, and zoom pixels to a unit.

import {traceArt} from './art.js';
import {images} from './images.js';
import {colorOf, isNamed, labelOf} from './model.js';
import {roundAbove, tidy} from './numbers.js';

const font = '11px system-ui, sans-serif';

export const screenX = (camera, u) => (u - camera.u) * camera.zoom + camera.width / 2;
export const screenY = (camera, v) => (v - camera.v) * camera.zoom + camera.height / 2;

export function inSight(camera, {u, v, w, h}) {
  return (Math.abs(u - camera.u) - w) * camera.zoom < camera.width / 2 + 8 && (Math.abs(v - camera.v) - h) * camera.zoom < camera.height / 2 + 8;
}

// eachLine visits the grid's lines across (0) or down (1) the canvas.
function eachLine(camera, direction, visit) {
  const step = roundAbove(50 / camera.zoom), middle = direction ? camera.v : camera.u, size = direction ? camera.height : camera.width;
  const first = Math.ceil((middle - size / 2 / camera.zoom) / step);
  for (let i = 0; i <= size / 49; i++) visit(Math.round(((first + i) * step - middle) * camera.zoom + size / 2), tidy((first + i) * step));
}

export function paintGrid(context, camera, colors) {
  context.fillStyle = colors.ink;
  for (const direction of [0, 1]) {
    eachLine(camera, direction, (at, value) => {
      context.globalAlpha = value === 0 ? 0.28 : 0.07;
      context.fillRect(...direction ? [0, at, camera.width, 1] : [at, 0, 1, camera.height]);
    });
  }
  context.globalAlpha = 1;
}

export function paintRulers(context, camera, colors, side) {
  const signs = [side.right, side.down].map(axis => axis[0] + axis[1] + axis[2]);
  Object.assign(context, {fillStyle: colors.paper, globalAlpha: 0.85});
  context.fillRect(0, 0, camera.width, 16);
  context.fillRect(0, 16, 16, camera.height);
  Object.assign(context, {fillStyle: colors.ink, globalAlpha: 0.7, font: font.replace('11', '10'), textAlign: 'center'});
  eachLine(camera, 0, (at, value) => at > 44 && context.fillText(value * signs[0] || 0, at, 12));
  context.fillText(side.axes[0], 22, 12);
  context.save();
  context.rotate(-Math.PI / 2);
  eachLine(camera, 1, (at, value) => at > 44 && context.fillText(value * signs[1] || 0, -at, 12));
  context.restore();
  context.fillText(side.axes[1], 8, 27);
  context.globalAlpha = 1;
}

// onScreen is the canvas transform from the pixels of a node's art to those of the view.
export function onScreen(camera, {toPlane: [a, b, c, d, u, v]}) {
  const {zoom} = camera;
  return [a * zoom, b * zoom, c * zoom, d * zoom, screenX(camera, u), screenY(camera, v)];
}

export function trace(context, camera, node, radius) {
  const {figure, shape, art} = node;
  let x = screenX(camera, figure.u), y = screenY(camera, figure.v);
  const {zoom} = camera;
  context.beginPath();
  if (art && figure.edges) return traceArt(context, onScreen(camera, node), node);
  if (shape?.round && !art || !figure.edges?.length) return context.arc(x, y, Math.max(figure.w * zoom, radius), 0, 2 * Math.PI);
  for (const [u, v] of figure.edges) [x, y] = [x - u * zoom, y - v * zoom];
  for (const sign of [2, -2]) for (const [u, v] of figure.edges) context.lineTo(x += sign * u * zoom, y += sign * v * zoom);
  context.closePath();
}

// A pivot is a point that only holds other objects.
export const isPivot = node => !node.art && !node.figure.edges && !node.shape.color && node.children.length > 0;

export function paintNodes(context, camera, colors, nodes) {
  const seen = nodes.filter(node => inSight(camera, node.figure)), crowded = seen.length > 1500;
  const points = seen.filter(node => !node.figure.edges).length, dot = points > 500 ? 2 : points > 100 ? 3 : 4;
  Object.assign(context, {strokeStyle: colors.edge, lineWidth: 1, lineJoin: 'round'});
  for (const node of seen) {
    const {figure} = node, w = figure.w * camera.zoom, h = figure.h * camera.zoom;
    const x = screenX(camera, figure.u), y = screenY(camera, figure.v);
    context.fillStyle = isPivot(node) ? colors.ink : colorOf(node);
    context.globalAlpha = isPivot(node) || node.shape.round && !node.shape.color ? 0.5 : 0.88;
    if (isPivot(node)) {
      if (crowded) continue;
      context.fillRect(x - dot - 1, y - 0.5, 2 * dot + 2, 1);
      context.fillRect(x - 0.5, y - dot - 1, 1, 2 * dot + 2);
    } else if (node.children[0]?.art) { // an instance of a map, which shows through
      trace(context, camera, node, dot);
      context.stroke();
    } else if ((figure.edges ? crowded : points > 3000) && w < 2.5 && h < 2.5) {
      if (!node.shape.color) context.globalAlpha = 0.4;
      context.fillRect(x - Math.max(w, 0.75), y - Math.max(h, 0.75), 2 * Math.max(w, 0.75), 2 * Math.max(h, 0.75));
    } else {
      trace(context, camera, node, dot);
      context.fill();
      if (seen.length < 20000) context.stroke();
    }
  }
  if (seen.length > 300) return;
  context.globalAlpha = 0.25; // what is covered shows as an outline
  for (const node of seen.filter(node => node.figure.edges)) {
    trace(context, camera, node, dot);
    context.stroke();
  }
}

// paintLabels names the nodes in sight, if they are few.
export function paintLabels(context, camera, colors, nodes) {
  const seen = nodes.filter(node => inSight(camera, node.figure));
  if (seen.length > 300) return;
  const hasPicture = ({art}) => images.get(art?.sprites?.[0].image)?.picture;
  const isTold = node => node.name && !isPivot(node) && (isNamed(node) || !hasPicture(node));
  const taken = seen.map(node => areaOf(camera, node.figure)).filter(area => area.w < 20 && area.h < 20);
  for (const node of seen.toReversed()) if (node.parent && isTold(node)) paintLabel(context, camera, colors, node, isNamed(node) ? node.name : node.class, taken);
}

function areaOf(camera, {u, v, w, h}) {
  return {x: screenX(camera, u), y: screenY(camera, v), w: Math.max(w * camera.zoom, 4), h: Math.max(h * camera.zoom, 4)};
}

// paintLabel finds a place that covers none of the areas in taken, or paints nothing.
function paintLabel(context, camera, colors, node, label, taken = []) {
  Object.assign(context, {font, textAlign: 'center'});
  const text = label.slice(0, 40), w = context.measureText(text).width / 2 + 4, h = 7.5, of = areaOf(camera, node.figure);
  const places = [{x: of.x, y: of.y - of.h - h - 3}, {x: of.x, y: of.y + of.h + h + 3}];
  if (of.w > 2 * w && of.h > h + 2) places.unshift({x: of.x - of.w + w + 3, y: of.y + of.h - h - 3});
  const place = places.find(({x, y}) => !taken.some(other => Math.abs(other.x - x) < other.w + w && Math.abs(other.y - y) < other.h + h));
  if (!place) return;
  taken.push({...place, w, h});
  Object.assign(context, {fillStyle: colors.paper, globalAlpha: 0.8});
  context.beginPath();
  context.roundRect(place.x - w, place.y - h, 2 * w, 2 * h, 4);
  context.fill();
  Object.assign(context, {fillStyle: colors.ink, globalAlpha: 1});
  context.fillText(text, place.x, place.y + 4);
}

export function paintMarks(context, camera, colors, {selection, hovered, band}) {
  const outline = (node, lineWidth) => {
    trace(context, camera, node, 6);
    Object.assign(context, {strokeStyle: colors.accent, lineWidth, lineJoin: 'round'}).stroke();
  };
  for (const node of selection.filter(node => node.figure && inSight(camera, node.figure)).slice(0, 3000)) outline(node, 2.5);
  if (hovered?.figure) {
    outline(hovered, 1);
    paintLabel(context, camera, colors, hovered, labelOf(hovered));
  }
  if (band) {
    Object.assign(context, {strokeStyle: colors.accent, lineWidth: 1}).strokeRect(...band);
    Object.assign(context, {fillStyle: colors.accent, globalAlpha: 0.12}).fillRect(...band);
    context.globalAlpha = 1;
  }
}
