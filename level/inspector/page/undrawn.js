// Says what of a map the view doesn't draw, and why.

import {$, baseName, h, perFrame, plural, setText} from './dom.js';
import {images} from './images.js';
import {labelOf, model, on} from './model.js';
import {problemOfTiles} from './tiles.js';

const mostListed = 100;

function reasons() {
  const texts = new Set();
  for (const node of model.nodes) {
    if (node.art?.problem) texts.add(node.art.problem);
    else if (node.art?.kind === 'tiles' && problemOfTiles(node)) texts.add(`the layer ${labelOf(node)}: ${problemOfTiles(node)}`);
  }
  for (const {path, file, problem} of images.values()) if (path && problem) texts.add(`${path}, in ${baseName(file)}: ${problem}`);
  return [...texts];
}

const show = perFrame(() => {
  const texts = reasons(), [summary, list] = $('undrawn').children;
  $('undrawn').hidden = !texts.length;
  setText(summary, `Not drawn: ${plural(texts.length, 'thing')}`);
  const listed = texts.slice(0, mostListed);
  if (list.textContent !== listed.join('')) list.replaceChildren(...listed.map(text => h('li', {}, text)));
});

on('tree', show);
on('art', show);
on('rows', nodes => nodes.some(node => node.art && !node.shape) && show());
