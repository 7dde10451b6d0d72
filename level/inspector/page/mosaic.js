// Draws a layer of tiles. That is cut into square pieces, each of which keeps a picture no finer
// than the zoom needs, so a frame draws pieces and not tiles.

import {images, imageState, sheet} from './images.js';
import {layOut, paintSprite} from './sprite.js';

const side = 512; // of a piece, in the layer's pixels
const coarsest = 1 / 16; // the scale that a piece keeps while it is out of sight
const farthestReach = 8; // in pieces, of one tile

const mosaics = new WeakMap(); // by tiles
let scratch;

// mosaicOf cuts a layer up, and does so again when one of its images changes.
function mosaicOf(tiles) {
  let mosaic = mosaics.get(tiles);
  if (mosaic?.changes === imageState.changes) return mosaic;
  if (!mosaic || mosaic.laid.some(({sprite, image}) => image && image !== images.get(sprite.image))) {
    const laid = tiles.sprites.map(layOut);
    mosaic = {laid, pieces: laid.some(sprite => sprite.isDue) ? [] : cut(tiles.places, laid)};
    mosaics.set(tiles, mosaic);
  }
  mosaic.changes = imageState.changes;
  return mosaic;
}

// cut returns the pieces that have tiles: their indexes into places, and the rectangle that those fill.
function cut(places, laid) {
  const pieces = new Map();
  for (let i = 0; i < places.length; i += 3) {
    const {box} = laid[places[i + 2]], left = places[i] + box[0], top = places[i + 1] + box[1];
    const right = left + Math.min(box[2], farthestReach * side), bottom = top + Math.min(box[3], farthestReach * side);
    for (let row = Math.floor(top / side); row * side < bottom; row++) {
      for (let column = Math.floor(left / side); column * side < right; column++) {
        const key = row * 2 ** 24 + column;
        let piece = pieces.get(key);
        if (!piece) pieces.set(key, piece = {x: column * side, y: row * side, w: 0, h: 0, indexes: [], picture: null, scale: 0, style: null});
        piece.indexes.push(i);
        piece.w = Math.max(piece.w, right - piece.x);
        piece.h = Math.max(piece.h, bottom - piece.y);
      }
    }
  }
  const rounded = size => Math.min(Math.ceil(size * coarsest) / coarsest, side);
  return [...pieces.values()].map(piece => Object.assign(piece, {w: rounded(piece.w), h: rounded(piece.h)}));
}

// rescale gives a piece its picture from a canvas that has it at another scale.
function rescale(piece, source, from, to) {
  const context = sheet(piece.w * to, piece.h * to);
  context.imageSmoothingQuality = 'medium';
  context.drawImage(source, 0, 0, piece.w * from, piece.h * from, 0, 0, piece.w * to, piece.h * to);
  piece.picture?.close();
  Object.assign(piece, {picture: context.canvas.transferToImageBitmap(), scale: to});
}

function bake(piece, places, laid, style, scale) {
  scratch ??= sheet(side, side);
  scratch.clearRect(0, 0, side, side);
  scratch.imageSmoothingEnabled = false;
  for (const i of piece.indexes) paintSprite(scratch, laid[places[i + 2]], places[i] - piece.x, places[i + 1] - piece.y, style);
  rescale(piece, scratch.canvas, 1, scale);
  piece.style = style.key;
}

// paintMosaic draws the tiles within a rectangle of the layer. It bakes pieces until the work's
// time is spent, and leaves the others as they were for a later frame.
export function paintMosaic(context, tiles, [left, top, right, bottom], style, work) {
  const {laid, pieces} = mosaicOf(tiles), {a, b, c, d, e, f} = context.getTransform();
  const scale = Math.max(Math.min(2 ** Math.ceil(Math.log2(Math.hypot(a, b))), 1), coarsest), isUpright = !b && !c && a > 0 && d > 0;
  context.globalAlpha = 1;
  if (isUpright) context.resetTransform();
  for (const piece of pieces) {
    const {x, y, w, h} = piece, isInSight = x < right && x + w > left && y < bottom && y + h > top;
    const wanted = isInSight ? scale : coarsest, isOutdated = isInSight && (piece.scale < wanted || piece.style !== style.key);
    if (isOutdated) work.attempt(() => bake(piece, tiles.places, laid, style, scale));
    else if (piece.scale > 2 * wanted) work.attempt(() => rescale(piece, piece.picture, piece.scale, wanted));
    if (!isInSight || !piece.picture) continue;
    work.pieces++;
    if (isUpright) { // on whole pixels, or seams would show
      const screenX = Math.round(a * x + e), screenY = Math.round(d * y + f);
      context.drawImage(piece.picture, screenX, screenY, Math.round(a * (x + w) + e) - screenX, Math.round(d * (y + h) + f) - screenY);
    } else {
      context.drawImage(piece.picture, x, y, w, h);
    }
  }
}
