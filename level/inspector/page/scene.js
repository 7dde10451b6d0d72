// Draws what formats say of their objects: maps, with their layers, pictures and shapes.

import {inArt} from './art.js';
import {colorOf} from './model.js';
import {paintMosaic} from './mosaic.js';
import {inSight, onScreen, screenX, screenY, trace} from './paint.js';
import {layOut, paintSprite, shadeOf, stretched} from './sprite.js';
import {tilesOf} from './tiles.js';

const plainStyle = {opacity: 1, tints: [], key: ''};
const leastBudget = 40; // milliseconds of one frame

// styleOf adds some art's opacity and tint to those of its parent.
function styleOf(art, above) {
  if (art?.opacity === undefined && !art?.tint) return above;
  const tint = /^#([\da-f]{2}){3,4}$/i.test(art.tint) ? art.tint.match(/\w\w/g).map(byte => parseInt(byte, 16)) : [255, 255, 255];
  const opacity = above.opacity * (art.opacity ?? 1) * (tint[3] ?? 255) / 255;
  const tints = Math.min(...tint.slice(0, 3)) < 255 ? [...above.tints, tint.slice(0, 3)] : above.tints;
  return {opacity, tints, key: `${opacity} ${tints}`};
}

// inSceneOrder returns the shown nodes that have art, the lowest first, and gives each its style.
export function inSceneOrder(root) {
  const nodes = [], footOf = node => node.origin[2];
  const visit = (node, above) => {
    if (node.hidden) return;
    const style = styleOf(node.art, above);
    if (node.art) nodes.push(Object.assign(node, {style}));
    let {children} = node;
    if (node.art?.plane?.topDown) children = children.toSorted((a, b) => footOf(a) - footOf(b));
    else if (children.some(child => child.art?.z)) children = children.toSorted((a, b) => (a.art?.z ?? 0) - (b.art?.z ?? 0));
    for (const child of children) visit(child, style);
  };
  if (root) visit(root, plainStyle);
  return nodes;
}

// Work keeps count of one frame's costs, and leaves what exceeds its budget to a later frame.
class Work {
  spent = 0;
  pieces = 0;
  unfinished = false;

  constructor(budget) {
    this.budget = Math.max(budget, leastBudget);
  }

  attempt(task) {
    this.unfinished ||= this.spent > this.budget;
    if (this.unfinished) return;
    const start = performance.now();
    task();
    this.spent += performance.now() - start;
  }
}

// sightOf returns the left, top, right and bottom of the view in the pixels of a node's art.
function sightOf(camera, node) {
  const corners = [-0.5, 0.5].flatMap(x => [-0.5, 0.5].map(y => inArt(node, camera.u + x * camera.width / camera.zoom, camera.v + y * camera.height / camera.zoom)));
  return [Math.min, Math.max].flatMap(extreme => [0, 1].map(i => extreme(...corners.map(corner => corner[i]))));
}

// paintScene draws the nodes that inSceneOrder has returned, and returns its Work.
export function paintScene(context, camera, nodes, budget = 0) {
  const work = new Work(budget), view = context.getTransform(), ratio = view.a;
  // within draws in the pixels of a node's art.
  const within = (node, paint) => {
    const [a, b, c, d, e, f] = onScreen(camera, node);
    if (!(a * d - b * c)) return; // it is seen from its edge
    context.setTransform(a * ratio, b * ratio, c * ratio, d * ratio, e * ratio, f * ratio);
    paint();
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
  };
  Object.assign(context, {imageSmoothingEnabled: camera.zoom * ratio < 1, lineJoin: 'round'});
  for (const node of nodes) {
    const {art, figure, style} = node;
    if (art.kind === 'tiles') {
      const tiles = tilesOf(node);
      if (tiles) within(node, () => paintMosaic(context, tiles, sightOf(camera, node), style, work));
    } else if (art.kind === 'backdrop') {
      if (art.color && figure) paintShape(context, camera, node, false);
      for (const sprite of art.sprites ?? []) within(node, () => paintSprite(context, stretched(layOut(sprite), sightOf(camera, node)), 0, 0, style));
    } else if (figure && inSight(camera, figure)) {
      if (nodes.length > 3000 && Math.max(figure.w, figure.h) * camera.zoom < 1.5 && (figure.edges || nodes.length > 20000)) {
        paintSpeck(context, camera, node);
        continue;
      }
      if (art.text) within(node, () => paintText(context, node));
      else if (art.kind !== 'picture') paintShape(context, camera, node, !art.sprites);
      if (art.sprites) within(node, () => paintSprites(context, node));
    }
  }
  Object.assign(context, {globalAlpha: 1, imageSmoothingEnabled: true});
  return work;
}

// A shape whose image is missing has its colour in place of that.
function paintSprites(context, node) {
  const {art, figure, style} = node, laid = art.sprites.map(layOut);
  if (art.kind === 'picture' || laid[0].isThere || laid[0].isDue) {
    for (const sprite of laid) paintSprite(context, sprite, 0, 0, style);
  } else if (figure.box) {
    Object.assign(context, {fillStyle: colorOf(node), globalAlpha: 0.6 * style.opacity}).fillRect(...figure.box);
  }
}

function paintShape(context, camera, node, outlined) {
  const {art, figure, style} = node;
  const ink = context.fillStyle = colorOf(node);
  trace(context, camera, node, 4);
  context.globalAlpha = style.opacity * (figure.edges ? art.fill ?? 0 : 1);
  if (art.kind !== 'polyline') context.fill('evenodd');
  if (!outlined || art.fill === 1 && art.kind !== 'cross') return;
  Object.assign(context, {strokeStyle: '#000', globalAlpha: 0.45 * style.opacity, lineWidth: 4}).stroke(); // to stand out from any tiles
  Object.assign(context, {strokeStyle: ink, globalAlpha: style.opacity, lineWidth: 2}).stroke();
}

// paintSpeck stands in for one of many objects that are too small to make out.
function paintSpeck(context, camera, node) {
  const {art, figure} = node, w = Math.max(figure.w * camera.zoom, 0.5), h = Math.max(figure.h * camera.zoom, 0.5);
  context.fillStyle = art.kind === 'picture' ? shadeOf(art.sprites[0]) : colorOf(node);
  context.globalAlpha = node.style.opacity;
  context.fillRect(screenX(camera, figure.u) - w, screenY(camera, figure.v) - h, 2 * w, 2 * h);
}

function paintText(context, node) {
  const {art: {text, box = [0, 0, 0, 0]}, style} = node;
  const {words, family, size, bold, italic, wrap, align = [0, 0]} = text, [x, y, w, h] = box;
  const face = /^(sans-)?serif$|^monospace$/.test(family) ? family : `"${family.replace(/["\\\n]/g, '')}", sans-serif`;
  context.font = `${italic ? 'italic' : ''} ${bold ? 'bold' : ''} ${size}px ${face}`;
  Object.assign(context, {fillStyle: colorOf(node), globalAlpha: style.opacity, textAlign: 'left'});
  const lines = words.split(/\r?\n/).flatMap(line => wrap ? wrapped(context, line, w) : line);
  const {fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent} = context.measureText('x');
  const top = y + (h - lines.length * (ascent + descent)) * align[1];
  lines.forEach((line, i) => context.fillText(line, x + (w - context.measureText(line).width) * align[0], top + i * (ascent + descent) + ascent));
}

function wrapped(context, paragraph, width) {
  const lines = [];
  for (const word of paragraph.split(' ')) {
    if (lines.length && context.measureText(`${lines.at(-1)} ${word}`).width <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
