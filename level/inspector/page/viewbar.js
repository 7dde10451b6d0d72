// The view's toolbar: the side that it is seen from, snap and sizes. These and the camera
// are remembered for each level.

import {$, h} from './dom.js';
import {flatSides, solidSides} from './geometry.js';
import {recall, remember} from './memory.js';
import {model, on, selected, topmost} from './model.js';
import {below, camera, frame, marks, place, redraw, settings} from './stage.js';
import {recallSwitches} from './visibility.js';

let sides = null, key, kept;

export const snapStep = () => Math.max($('snap').valueAsNumber, 0) || 0;

// configure takes the game's settings, unless the user has changed those same ones.
export function configure(level, given) {
  key = `view ${level}`;
  recallSwitches(level);
  kept = {centres: {}, ...recall(key)};
  if (JSON.stringify(kept.given) !== JSON.stringify(given)) Object.assign(kept, given, {given});
  $('snap').value = kept.snap ?? 0;
  $('unit').value = settings.sizeUnit = kept.sizeUnit;
  $('corner').checked = settings.corner = kept.corner;
}

function keep() {
  if (!sides) return;
  kept.centres[settings.side.name] = {u: camera.u, v: camera.v};
  Object.assign(kept, {side: settings.side.name, zoom: camera.zoom, snap: snapStep(), sizeUnit: settings.sizeUnit, corner: settings.corner});
  remember(key, kept);
}

// lookFrom keeps the zoom. It centres on the selection, or else where that side was left.
function lookFrom(side) {
  settings.side = side;
  [...$('sides').children].forEach((button, i) => button.ariaPressed = sides[i] === side);
  place();
  const chosen = selected().filter(node => node.figure && node.parent);
  frame(chosen.length ? chosen : model.nodes);
  Object.assign(camera, !chosen.length && kept.centres[side.name], kept.zoom && {zoom: kept.zoom});
  redraw();
}

function frameWithin(nodes) {
  frame(topmost(nodes).flatMap(node => [...below(node)]));
}

function sideButton(side, i) {
  const onclick = () => {
    keep();
    lookFrom(side);
  };
  return h('button', {title: `${side.name} (${i + 1})`, onclick}, side.name);
}

$('frame').onclick = () => frameWithin(model.selection.size ? selected() : model.nodes);
$('unit').oninput = $('corner').onchange = () => {
  Object.assign(settings, {sizeUnit: $('unit').valueAsNumber > 0 ? $('unit').valueAsNumber : 1, corner: $('corner').checked});
  place();
};
addEventListener('pagehide', keep);

on('tree', () => {
  const shapes = model.nodes.filter(node => node.shape);
  const suitable = (shapes.length || model.nodes.some(node => node.art)) && shapes.every(node => node.shape.flat) ? flatSides : solidSides;
  marks.hovered = null;
  place();
  if (sides === suitable) return;
  sides = suitable;
  $('sides').replaceChildren(...sides.map(sideButton));
  // A level that stands in one upright plane is only a line from the top.
  const spreads = axis => shapes.some(node => node.origin[axis] !== shapes[0].origin[axis]);
  lookFrom(sides.find(side => side.name === kept.side) ?? sides[sides === solidSides && spreads(1) && !spreads(2) ? 1 : 0]);
});
on('frame', frameWithin);
