// Fetches the level's images as the view asks for them, and again when their files change.

import {call, sparing} from './api.js';
import {emit, on} from './model.js';

const batch = 64, checkEvery = 1500;

// By id: {picture, path, file, version, problem, tinted, shades}. One with neither picture nor problem is on its way.
export const images = new Map();

// Changes counts the images that have come or gone.
export const imageState = {changes: 0};

const wanted = new Set();
let fetching = false;

export const imagesAreDue = () => fetching;

export function imageOf(id) {
  if (!images.has(id)) {
    images.set(id, {});
    want(id);
  }
  return images.get(id);
}

function want(id) {
  wanted.add(id);
  if (!fetching) setTimeout(fetchWanted);
  fetching = true;
}

async function fetchWanted() {
  try {
    const answer = await call('images', {ids: [...wanted].slice(0, batch), data: true});
    const resized = await Promise.all(answer.images.filter(file => file.data || file.problem).map(take));
    imageState.changes++;
    emit('art', {resized: resized.includes(true)});
    fetching = wanted.size > 0;
    if (fetching) setTimeout(fetchWanted);
  } catch {
    setTimeout(fetchWanted, checkEvery); // a banner tells that the game doesn't answer
  }
}

// take returns whether the image has another size than before.
async function take({id, data, type, transparent, ...file}) {
  const before = images.get(id).picture;
  try {
    if (data) file.picture = await decode(data, type, transparent);
  } catch {
    file.problem = 'the image is damaged, or too large for the browser';
  }
  wanted.delete(id);
  images.set(id, {...file, tinted: new Map(), shades: new Map()});
  return before?.width !== file.picture?.width || before?.height !== file.picture?.height;
}

// sheet returns the context of a canvas in memory, since a graphics card is slow with many small ones.
export const sheet = (width, height) => new OffscreenCanvas(width, height).getContext('2d', {willReadFrequently: true});

function bytesOf(base64) {
  return Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), c => c.charCodeAt(0));
}

async function decode(data, type, transparent) {
  const picture = await createImageBitmap(new Blob([bytesOf(data)], {type}), {colorSpaceConversion: 'none'});
  if (!transparent) return picture;
  const context = sheet(picture.width, picture.height), key = parseInt(transparent.slice(1), 16);
  context.drawImage(picture, 0, 0);
  const pixels = context.getImageData(0, 0, picture.width, picture.height), bytes = pixels.data;
  for (let i = 0; i < bytes.length; i += 4) if ((bytes[i] << 16 | bytes[i + 1] << 8 | bytes[i + 2]) === key) bytes[i + 3] = 0;
  return createImageBitmap(pixels);
}

// tinted returns an image's picture multiplied by some opaque colours.
export function tinted(image, tints) {
  if (!tints.length) return image.picture;
  const key = tints.join();
  if (!image.tinted.has(key)) {
    const {picture} = image, context = sheet(picture.width, picture.height);
    context.drawImage(picture, 0, 0);
    const pixels = context.getImageData(0, 0, picture.width, picture.height), bytes = pixels.data;
    const factors = [0, 1, 2].map(i => tints.reduce((product, tint) => product * tint[i] / 255, 1));
    for (let i = 0; i < bytes.length; i++) if (i % 4 < 3) bytes[i] *= factors[i % 4];
    context.putImageData(pixels, 0, 0);
    if (image.tinted.size > 16) image.tinted.clear(); // as when a colour is dragged
    image.tinted.set(key, context.canvas.transferToImageBitmap());
  }
  return image.tinted.get(key);
}

// An image is no part of a load, so nothing tells of its change.
const check = sparing(async () => {
  const ids = [...images.keys()].filter(id => !wanted.has(id));
  const answer = ids.length && await call('images', {ids}).catch(() => null);
  for (const {id, version, problem} of answer?.images ?? []) {
    const known = images.get(id);
    if (version !== known.version || !version && problem !== known.problem) want(id);
  }
});

setInterval(() => document.hidden || check(), checkEvery);
on('reload', () => check(true));
