// Where objects are: in the world, and on the plane that the view shows.
// A matrix is its three columns, each a vector.

import {figureOfArt} from './art.js';

const origin = [0, 0, 0], identity = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const apply = ([x, y, z], v) => [0, 1, 2].map(i => x[i] * v[0] + y[i] * v[1] + z[i] * v[2]);

// turned applies angles in degrees: about y, then the turned z, then the turned x.
function turned(matrix, angles) {
  for (const axis of [1, 2, 0]) {
    if (!angles[axis]) continue;
    const angle = angles[axis] * Math.PI / 180, cos = Math.cos(angle), sin = Math.sin(angle);
    const i = (axis + 1) % 3, j = (axis + 2) % 3, a = matrix[i], b = matrix[j];
    matrix = matrix.with(i, a.map((_, k) => a[k] * cos + b[k] * sin)).with(j, b.map((_, k) => b[k] * cos - a[k] * sin));
  }
  return matrix;
}

// A side has the directions in the world that are right, down and out of the screen.
export const solidSides = [
  {name: 'Top', right: [1, 0, 0], down: [0, 0, 1], near: [0, 1, 0], axes: 'xz'},
  {name: 'Front', right: [1, 0, 0], down: [0, -1, 0], near: [0, 0, 1], axes: 'xy'},
  {name: 'Side', right: [0, 0, -1], down: [0, -1, 0], near: [1, 0, 0], axes: 'zy'},
];
export const flatSides = [
  {name: 'Y down', right: [1, 0, 0], down: [0, 0, 1], near: origin, axes: 'xy'},
  {name: 'Y up', right: [1, 0, 0], down: [0, 0, -1], near: origin, axes: 'xy'},
];

// project gives a node, whose parent has been through it, its frame in the world
// and its figure: the centre u v, half extents w h, how near it comes, and for a
// box up to three half edges. A box seen from any side is the sum of those.
export function project(node, {side, sizeUnit, corner}) {
  const {shape, parent} = node, above = parent?.matrix ?? identity, base = parent?.origin ?? origin;
  if (node.art) return projectArt(node, side, above, base);
  if (!shape) return void Object.assign(node, {matrix: above, origin: base, figure: null});
  const offset = above === identity ? shape.pos : apply(above, shape.pos);
  node.origin = [base[0] + offset[0], base[1] + offset[1], base[2] + offset[2]];
  node.matrix = shape.rot ? turned(above, shape.rot) : above;
  const figure = {u: dot(node.origin, side.right), v: dot(node.origin, side.down), w: 0, h: 0, near: dot(node.origin, side.near), edges: null};
  node.figure = figure;
  if (!shape.size) return;
  figure.edges = [];
  for (let i = 0; i < 3; i++) {
    const half = shape.size[i] * sizeUnit / 2, shift = 1 - 2 * (shape.anchor?.[i] ?? (corner ? 0 : 0.5));
    const u = dot(node.matrix[i], side.right) * half, v = dot(node.matrix[i], side.down) * half;
    const near = dot(node.matrix[i], side.near) * half;
    figure.near += near * shift + Math.abs(near);
    figure.u += u * shift;
    figure.v += v * shift;
    figure.w += Math.abs(u);
    figure.h += Math.abs(v);
    if (Math.abs(u) + Math.abs(v) > 1e-9) figure.edges.push(v < 0 || v === 0 && u < 0 ? [-u, -v] : [u, v]);
  }
  if (shape.round) figure.w = figure.h = Math.abs(shape.size[0] * sizeUnit / 2);
  else if (figure.edges.length > 2) figure.edges.sort((a, b) => a[1] * b[0] - a[0] * b[1]);
}

// projectArt is project for what a format draws, which lies on the ground. A layer of objects may
// slant its children's axes, and then keeps its upright ones. The node's "toPlane" is a
// canvas transform from the art's own pixels.
function projectArt(node, side, above, base) {
  const {art, shape, parent} = node, [x, y] = art.offset ?? [0, 0];
  const offset = apply(above, shape?.pos ?? [x, 0, y]), slant = parent?.art?.plane?.axes;
  const upright = turned(slant ? parent.upright : above, [0, -(art.rotation ?? 0), 0]);
  node.origin = [base[0] + offset[0], base[1] + offset[1], base[2] + offset[2]];
  node.upright = upright;
  node.matrix = art.plane ? slanted(upright, art.plane.axes) : upright;
  const [across, , down] = slant && art.kind !== 'picture' && art.kind !== 'text' ? slanted(upright, slant) : upright;
  node.toPlane = [dot(across, side.right), dot(across, side.down), dot(down, side.right), dot(down, side.down), dot(node.origin, side.right), dot(node.origin, side.down)];
  node.figure = figureOfArt(node, dot(node.origin, side.near));
}

function slanted(matrix, [across, down]) {
  if (across[0] === 1 && !across[1] && !down[0] && down[1] === 1) return matrix;
  return [apply(matrix, [across[0], 0, across[1]]), matrix[1], apply(matrix, [down[0], 0, down[1]])];
}

export const extentOf = ({figure}) => figure.w * figure.h + (figure.w + figure.h) / 1000;

// inPaintOrder puts the nearer over the farther, but floors, walls and ceilings
// under all else, and points on top.
export function inPaintOrder(nodes) {
  const vast = nodes.reduce((most, node) => Math.max(most, extentOf(node)), 0) / 50;
  return nodes
    .map(node => ({node, rank: !node.figure.edges ? 2 : extentOf(node) > vast ? 0 : 1, near: node.figure.near, extent: extentOf(node)}))
    .sort((a, b) => a.rank - b.rank || a.near - b.near || b.extent - a.extent)
    .map(({node}) => node);
}

// covers reports whether a point is within slack of a node's figure.
export function covers({figure, shape, art}, u, v, slack) {
  const du = u - figure.u, dv = v - figure.v;
  if (Math.abs(du) > figure.w + slack || Math.abs(dv) > figure.h + slack) return false;
  if (!art && shape.round || !figure.edges) return Math.hypot(du, dv) <= figure.w + slack;
  return figure.edges.every(([a, b]) => {
    const reach = figure.edges.reduce((sum, [c, d]) => sum + Math.abs(c * b - d * a), 0);
    return Math.abs(du * b - dv * a) <= reach + slack * Math.hypot(a, b);
  });
}

// inParent turns an offset in the world into the terms of a node's position, and inWorld back.
export function inParent({parent}, offset) {
  const matrix = parent?.matrix ?? identity;
  if (!parent?.art || matrix === parent.upright) return matrix.map(axis => dot(axis, offset));
  const normals = [0, 1, 2].map(i => cross(matrix[(i + 1) % 3], matrix[(i + 2) % 3]));
  return normals.map(normal => dot(normal, offset) / dot(normals[0], matrix[0]));
}
export const inWorld = (node, shift) => apply(node.parent?.matrix ?? identity, shift);

// boundsOf is the rectangle around some nodes. It leaves out the few strays, or
// the vast floor, that would make all the others a speck, but no layer of tiles.
export function boundsOf(nodes) {
  const most = boundsOfMost(nodes);
  for (const {figure} of nodes.filter(node => node.figure && node.art?.kind === 'tiles')) {
    Object.assign(most, {
      left: Math.min(most.left, figure.u - figure.w), right: Math.max(most.right, figure.u + figure.w),
      top: Math.min(most.top, figure.v - figure.h), bottom: Math.max(most.bottom, figure.v + figure.h),
    });
  }
  return most;
}

function boundsOfMost(nodes) {
  const figures = nodes.map(node => node.figure).filter(Boolean);
  if (!figures.length) return null;
  const sides = [f => f.u - f.w, f => f.u + f.w, f => f.v - f.h, f => f.v + f.h].map(side => Float64Array.from(figures, side).sort());
  const without = strays => ({left: sides[0][strays], right: sides[1].at(-1 - strays), top: sides[2][strays], bottom: sides[3].at(-1 - strays)});
  const span = ({left, right, top, bottom}) => Math.max(right - left, bottom - top);
  const all = without(0), most = without(Math.floor(figures.length / 50));
  return span(all) > 3 * span(most) && span(most) > 0 ? most : all;
}
