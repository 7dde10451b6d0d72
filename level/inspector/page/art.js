// The outline of what a format draws: its figure, its path, and whether a point hits it.

import {isOpaqueAt, layOut} from './sprite.js';

export const isLayer = ({art}) => art?.kind === 'group' || art?.kind === 'tiles' || art?.kind === 'backdrop';

// boxOf returns x, y, width and height around some art in its own pixels, or null.
function boxOf(art) {
  if (art.kind === 'picture') return layOut(art.sprites[0]).box;
  if (art.kind === 'backdrop' && art.sprites) {
    const {box, isThere} = layOut(art.sprites[0]);
    return isThere ? box : art.box ?? box;
  }
  if (!art.points) return art.box?.[2] || art.box?.[3] ? art.box : null;
  let [left, top] = art.points[0], [right, bottom] = art.points[0];
  for (const [x, y] of art.points) [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  return [left, top, right - left, bottom - top];
}

// figureOfArt returns the figure of a node's box, which it keeps. An object without one is a point.
export function figureOfArt(node, near) {
  const [a, b, c, d, u, v] = node.toPlane, box = boxOf(node.art);
  if (!box) return isLayer(node) ? null : {u, v, w: 0, h: 0, near, edges: null};
  const halfW = box[2] / 2, halfH = box[3] / 2, x = box[0] + halfW, y = box[1] + halfH;
  const edges = [[a * halfW, b * halfW], [c * halfH, d * halfH]];
  const w = Math.abs(edges[0][0]) + Math.abs(edges[1][0]), h = Math.abs(edges[0][1]) + Math.abs(edges[1][1]);
  return {u: u + a * x + c * y, v: v + b * x + d * y, w, h, near, edges, box};
}

// traceArt adds a node's outline to the path, under a transform that doesn't thicken its line.
export function traceArt(context, transform, {art, figure: {box: [x, y, w, h]}}) {
  context.save();
  context.transform(...transform);
  if (art.points) {
    for (const point of art.points) context.lineTo(...point);
    if (art.kind === 'polygon') context.closePath();
  } else if (art.kind === 'ellipse') {
    context.ellipse(x + w / 2, y + h / 2, Math.abs(w) / 2, Math.abs(h) / 2, 0, 0, 2 * Math.PI);
  } else if (art.kind === 'capsule') {
    context.roundRect(x, y, w, h, Math.min(Math.abs(w), Math.abs(h)) / 2);
  } else if (art.kind === 'cross') {
    context.moveTo(x, y);
    context.lineTo(x + w, y + h);
    context.moveTo(x + w, y);
    context.lineTo(x, y + h);
  } else {
    context.rect(x, y, w, h);
  }
  context.restore();
}

// inArt turns a point of the view's plane into the pixels of a node's art.
export function inArt({toPlane: [a, b, c, d, left, top]}, u, v) {
  const area = a * d - b * c;
  return [((u - left) * d - (v - top) * c) / area, ((v - top) * a - (u - left) * b) / area];
}

let probe;

// hitOf says what a point inside a node's figure meets: "opaque" for something that hides what is
// under it, "clear" for a picture's transparent part, "shape", or null.
export function hitOf(node, u, v, slack) {
  const {art} = node, [x, y] = inArt(node, u, v);
  if (!Number.isFinite(x + y)) return 'shape'; // it is seen from its edge
  if (art.kind === 'picture') return isOpaqueAt(art.sprites[0], x, y) ? 'opaque' : 'clear';
  if (art.kind === 'rectangle' && art.fill === 1 && node.style.opacity === 1) return 'opaque';
  if (!art.points && art.kind !== 'ellipse' && art.kind !== 'capsule') return 'shape';
  // The point is the origin and the slack a pixel, since a canvas measures in single precision.
  const [a, b, c, d, left, top] = node.toPlane;
  probe ??= new OffscreenCanvas(1, 1).getContext('2d');
  probe.beginPath();
  traceArt(probe, [a, b, c, d, left - u, top - v].map(part => part / slack), node);
  Object.assign(probe, {lineWidth: art.kind === 'polyline' ? 5 : 2, lineJoin: 'round', lineCap: 'round'});
  return art.kind !== 'polyline' && probe.isPointInPath(0, 0, 'evenodd') || probe.isPointInStroke(0, 0) ? 'shape' : null;
}
