// Draws a sprite: a part of an image, or a patch of colour, in a box.

import {imageOf, sheet, tinted} from './images.js';

const unknownSide = 16, unknownColor = '#88888866', zero = [0, 0];

// layOut returns a sprite's image, the rectangle "from" in that, and its "box". Until the
// image is there, what only that tells is a guess.
export function layOut(sprite) {
  const image = sprite.image ? imageOf(sprite.image) : null, picture = image?.picture;
  const [width, height] = picture ? [picture.width, picture.height] : [unknownSide, unknownSide];
  let [left, top, across, down] = sprite.from ?? [0, 0, 0, 0];
  across ||= width;
  down ||= height;
  if (sprite.sheet) {
    const {index, margin = 0, spacing = 0} = sprite.sheet, columns = Math.max(Math.floor((width - margin + spacing) / (across + spacing)), 1);
    left = margin + index % columns * (across + spacing);
    top = margin + Math.floor(index / columns) * (down + spacing);
  }
  const {at = zero, anchor = zero, size = zero, shift = zero} = sprite;
  const w = size[0] || across, h = size[1] || down;
  const scale = sprite.fit && Math.min(w / across, h / down), drawnW = scale ? across * scale : w, drawnH = scale ? down * scale : h;
  const x = at[0] - anchor[0] * w + (w - drawnW) / 2 + shift[0] * drawnW / across;
  const y = at[1] - anchor[1] * h + (h - drawnH) / 2 + shift[1] * drawnH / down;
  const box = sprite.flipDiagonal ? [x, y + drawnH - drawnW, drawnH, drawnW] : [x, y, drawnW, drawnH];
  const isThere = Boolean(picture) && left < width && top < height;
  return {sprite, image, from: [left, top, across, down], box, isThere, isDue: Boolean(image) && !picture && !image.problem};
}

// paintSprite draws what layOut has returned at x and y, in a style of {opacity, tints}. What
// has no image is a grey box.
export function paintSprite(context, {sprite, image, from, box, isThere, isDue}, x, y, style) {
  if (isDue) return;
  context.globalAlpha = style.opacity * (sprite.opacity ?? 1);
  if (!isThere) {
    context.fillStyle = sprite.color ?? unknownColor;
    return context.fillRect(x + box[0], y + box[1], box[2], box[3]);
  }
  const picture = tinted(image, style.tints);
  if (sprite.repeat) return paintRepeated(context, picture, from, x + box[0], y + box[1], box[2], box[3]);
  if (!sprite.flipX && !sprite.flipY && !sprite.flipDiagonal) {
    return context.drawImage(picture, from[0], from[1], from[2], from[3], x + box[0], y + box[1], box[2], box[3]);
  }
  const signX = sprite.flipX ? -1 : 1, signY = sprite.flipY ? -1 : 1, [w, h] = sprite.flipDiagonal ? [box[3], box[2]] : [box[2], box[3]];
  context.save();
  context.transform(...sprite.flipDiagonal ? [0, signY, signX, 0] : [signX, 0, 0, signY], x + box[0] + box[2] / 2, y + box[1] + box[3] / 2);
  context.drawImage(picture, from[0], from[1], from[2], from[3], -w / 2, -h / 2, w, h);
  context.restore();
}

function paintRepeated(context, picture, [left, top, across, down], x, y, w, h) {
  if (w / across * h / down <= 256) {
    for (let row = 0; row < h; row += down) {
      for (let column = 0; column < w; column += across) {
        const width = Math.min(across, w - column), height = Math.min(down, h - row);
        context.drawImage(picture, left, top, width, height, x + column, y + row, width, height);
      }
    }
    return;
  }
  const unit = sheet(Math.max(Math.min(across, picture.width), 1), Math.max(Math.min(down, picture.height), 1));
  unit.drawImage(picture, -left, -top);
  const pattern = context.createPattern(unit.canvas, 'repeat');
  pattern.setTransform(new DOMMatrix().translate(x, y));
  context.fillStyle = pattern;
  context.fillRect(x, y, w, h);
}

// stretched returns a laid out sprite that repeats over a rectangle, along the axes where it is endless.
export function stretched(laid, [left, top, right, bottom]) {
  const {sprite, box: [x, y, w, h]} = laid;
  if (!sprite.endless || !laid.isThere) return laid;
  const span = (endless, start, size, from, to) => {
    const first = start + Math.floor((from - start) / size) * size;
    return endless ? [first, to - first] : [start, size];
  };
  const across = span(sprite.endless[0], x, w, left, right), down = span(sprite.endless[1], y, h, top, bottom);
  return {...laid, sprite: {...sprite, repeat: true}, box: [across[0], down[0], across[1], down[1]]};
}

let probe;

// shadeOf returns the mean colour of a sprite, which stands for it from afar.
export function shadeOf(sprite) {
  const {image, from, isThere} = layOut(sprite), key = from.join();
  if (!isThere) return unknownColor;
  if (!image.shades.has(key)) {
    probe ??= sheet(1, 1);
    probe.reset();
    probe.imageSmoothingQuality = 'high';
    probe.drawImage(image.picture, ...from, 0, 0, 1, 1);
    const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
    image.shades.set(key, `rgb(${red} ${green} ${blue} / ${alpha / 255})`);
  }
  return image.shades.get(key);
}

// isOpaqueAt reports whether a sprite has something to see at a point.
export function isOpaqueAt(sprite, x, y) {
  probe ??= sheet(1, 1);
  probe.reset();
  probe.imageSmoothingEnabled = false;
  probe.translate(0.5 - x, 0.5 - y);
  paintSprite(probe, layOut(sprite), 0, 0, {opacity: 1, tints: []});
  return probe.getImageData(0, 0, 1, 1).data[3] > 32;
}
