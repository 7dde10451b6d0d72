// The panes' widths, and light or dark. They stay as the tab goes from file to file.

import {$, drag} from './dom.js';
import {recallInTab, rememberInTab} from './memory.js';
import {emit} from './model.js';

const kept = recallInTab('layout');

addEventListener('pagehide', () => rememberInTab('layout', kept));

for (const splitter of document.querySelectorAll('.splitter')) {
  const pane = $(splitter.dataset.pane);
  const resize = width => {
    pane.style.width = kept[pane.id] = `${Math.max(180, Math.min(width, innerWidth / 2))}px`;
    splitter.ariaValueNow = Math.round(100 * pane.offsetWidth / innerWidth);
  };
  pane.style.width = kept[pane.id] ?? '';
  Object.assign(splitter, {role: 'separator', ariaOrientation: 'vertical', tabIndex: 0});
  splitter.ariaValueNow = Math.round(100 * pane.offsetWidth / innerWidth);
  splitter.onpointerdown = e => {
    const width = pane.offsetWidth;
    e.preventDefault();
    splitter.focus({focusVisible: false});
    drag(e, dx => resize(width + dx * splitter.dataset.grow));
  };
  splitter.onkeydown = e => {
    const dx = {ArrowLeft: -20, ArrowRight: 20}[e.key];
    if (dx) resize(pane.offsetWidth + dx * splitter.dataset.grow);
  };
}

const system = matchMedia('(prefers-color-scheme: dark)'), root = document.documentElement;

root.style.colorScheme = kept.theme ?? '';
system.onchange = () => emit('theme');
$('theme').onclick = () => {
  const dark = root.style.colorScheme ? root.style.colorScheme === 'dark' : system.matches;
  root.style.colorScheme = kept.theme = dark ? 'light' : 'dark';
  emit('theme');
};
