// Draws the view. A camera is the point u v at the middle of a canvas of width by
// height pixels, and zoom pixels to a unit.

import {tidy} from './dom.js';
import {colorOf, labelOf} from './model.js';

const font = '11px system-ui, sans-serif';

export const screenX = (camera, u) => (u - camera.u) * camera.zoom + camera.width / 2;
export const screenY = (camera, v) => (v - camera.v) * camera.zoom + camera.height / 2;

function inSight(camera, {u, v, w, h}) {
  return (Math.abs(u - camera.u) - w) * camera.zoom < camera.width / 2 + 8 && (Math.abs(v - camera.v) - h) * camera.zoom < camera.height / 2 + 8;
}

// gridStep is a round distance of at least 50 pixels.
function gridStep(zoom) {
  const power = 10 ** Math.floor(Math.log10(50 / zoom));
  return power * [1, 2, 5, 10].find(factor => power * factor * zoom >= 49.9);
}

// eachLine visits the grid's lines across (0) or down (1) the canvas.
function eachLine(camera, direction, visit) {
  const step = gridStep(camera.zoom), middle = direction ? camera.v : camera.u, size = direction ? camera.height : camera.width;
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

function trace(context, camera, {figure, shape}, radius) {
  let x = screenX(camera, figure.u), y = screenY(camera, figure.v);
  const {zoom} = camera;
  context.beginPath();
  if (shape.round || !figure.edges?.length) return context.arc(x, y, Math.max(figure.w * zoom, radius), 0, 2 * Math.PI);
  for (const [u, v] of figure.edges) [x, y] = [x - u * zoom, y - v * zoom];
  for (const sign of [2, -2]) for (const [u, v] of figure.edges) context.lineTo(x += sign * u * zoom, y += sign * v * zoom);
  context.closePath();
}

// paintNodes takes the larger first, so that none hides a smaller.
export function paintNodes(context, camera, colors, nodes) {
  const seen = nodes.filter(node => inSight(camera, node.figure)), crowded = seen.length > 1500;
  Object.assign(context, {strokeStyle: colors.edge, lineWidth: 1, lineJoin: 'round'});
  for (const node of seen) {
    const {figure} = node, w = figure.w * camera.zoom, h = figure.h * camera.zoom;
    context.fillStyle = colorOf(node);
    context.globalAlpha = node.shape.round && !node.shape.color ? 0.5 : 0.88;
    if (crowded && w < 2.5 && h < 2.5) {
      context.fillRect(screenX(camera, figure.u) - Math.max(w, 1), screenY(camera, figure.v) - Math.max(h, 1), 2 * Math.max(w, 1), 2 * Math.max(h, 1));
      continue;
    }
    trace(context, camera, node, crowded ? 2 : 4);
    context.fill();
    if (seen.length < 20000) context.stroke();
  }
  context.globalAlpha = 1;
  const named = seen.filter(node => node.name && node.parent), taken = [];
  if (named.length <= 60) for (const node of named) paintLabel(context, camera, colors, node, taken);
}

// paintLabel leaves out a label that would cover one of those in taken.
function paintLabel(context, camera, colors, node, taken = []) {
  Object.assign(context, {font, textAlign: 'center', fillStyle: colors.ink});
  const text = labelOf(node).slice(0, 40), half = context.measureText(text).width / 2 + 4;
  const x = screenX(camera, node.figure.u), y = screenY(camera, node.figure.v) - Math.max(node.figure.h * camera.zoom, 4) - 7;
  if (taken.some(other => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 16)) return;
  taken.push({x, y, half});
  Object.assign(context, {fillStyle: colors.paper, globalAlpha: 0.8});
  context.beginPath();
  context.roundRect(x - half, y - 11, 2 * half, 15, 4);
  context.fill();
  Object.assign(context, {fillStyle: colors.ink, globalAlpha: 1});
  context.fillText(text, x, y);
}

export function paintMarks(context, camera, colors, {selection, hovered, band}) {
  const outline = (node, lineWidth) => {
    trace(context, camera, node, 6);
    Object.assign(context, {strokeStyle: colors.accent, lineWidth, lineJoin: 'round'}).stroke();
  };
  for (const node of selection.filter(node => node.figure && inSight(camera, node.figure)).slice(0, 3000)) outline(node, 2.5);
  if (hovered?.figure) {
    outline(hovered, 1);
    paintLabel(context, camera, colors, hovered);
  }
  if (band) {
    Object.assign(context, {strokeStyle: colors.accent, lineWidth: 1}).strokeRect(...band);
    Object.assign(context, {fillStyle: colors.accent, globalAlpha: 0.12}).fillRect(...band);
    context.globalAlpha = 1;
  }
}
