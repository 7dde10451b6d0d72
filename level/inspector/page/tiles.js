// Fetches the tiles of the layers that the view shows, and again after a reload.

import {call} from './api.js';
import {imageOf} from './images.js';
import {emit, model, on} from './model.js';

const cellsAtOnce = 200_000, layersAtOnce = 200, retryAfter = 1000;

// By id: {tiles, fallback, problem, version}. The first two have the API's sprites and places.
const layers = new Map();

const wanted = new Set(); // of nodes
let fetching = false;

export const tilesAreDue = () => fetching;

const versionOf = node => `${model.loads} ${node.art?.layout}`;

export const problemOfTiles = node => layers.get(node.id)?.problem;

// tilesOf returns the latest that has arrived, or nothing.
export function tilesOf(node) {
  const known = layers.get(node.id);
  if (known?.version !== versionOf(node)) {
    wanted.add(node);
    if (!fetching) setTimeout(fetchWanted);
    fetching = true;
  }
  const lacksImage = known?.fallback && imageOf(known.tiles.sprites[0].image ?? 0).problem;
  return lacksImage ? known.fallback : known?.tiles;
}

function nextBatch() {
  const nodes = [];
  let cells = 0;
  for (const node of wanted) {
    if (model.byId.get(node.id) !== node || node.art?.kind !== 'tiles') wanted.delete(node);
    else if (cells < cellsAtOnce && nodes.length < layersAtOnce) {
      nodes.push(node);
      cells += node.art.cells ?? 0;
    }
  }
  return nodes;
}

// A reload mostly leaves a layer as it was, and then its picture is kept.
function areSame(old, {sprites, places}) {
  return old?.places.length === places.length && places.every((n, i) => n === old.places[i]) && JSON.stringify(sprites) === JSON.stringify(old.sprites);
}

async function fetchWanted() {
  const nodes = nextBatch(), versions = nodes.map(versionOf);
  try {
    const answer = nodes.length ? await call('tiles', {object: nodes.map(node => node.id)}) : {layers: []};
    answer.layers.forEach(({id, problem, fallback, sprites = [], places = []}, i) => {
      const old = layers.get(id)?.tiles, tiles = {sprites, places: Int32Array.from(places)};
      layers.set(id, {tiles: areSame(old, tiles) ? old : tiles, fallback, problem, version: versions[i]});
      wanted.delete(nodes[i]);
    });
    emit('art', {});
    fetching = wanted.size > 0;
    if (fetching) setTimeout(fetchWanted);
  } catch {
    setTimeout(fetchWanted, retryAfter); // a layer has just gone, or a banner tells that the game doesn't answer
  }
}

on('tree', () => {
  for (const id of layers.keys()) if (!model.byId.has(id)) layers.delete(id);
});
on('reload', () => emit('art', {}));
