// The list of a game's files with their problems. It is the page where there is no level, and otherwise a dialog.

import {call} from './api.js';
import {askForFile, starter} from './creator.js';
import {$, baseName, h, icon, plural} from './dom.js';
import {fileLink, game, startGame} from './game.js';
import {on} from './model.js';

const mostRows = 300; // of one kind
const headings = {level: 'Levels', prefab: 'Prefabs', catalogue: 'Catalogues', tileset: 'Tilesets', other: 'Other files with problems'};

let listing = null, timer, waiting = false;
const unfolded = new Set();

const filter = h('input', {id: 'file-filter', type: 'search', placeholder: 'Find a file', 'aria-label': 'Find a file', oninput: draw});
const rows = h('div', {id: 'file-rows'}, h('p', {class: 'empty'}, 'Checking the game’s files…'));
const newButton = kind => h('button', {id: `new-${kind}`, class: 'outlined', onclick: () => askForFile(kind, listing?.files ?? [])}, icon('add'), `New ${kind}`);
const tools = h('div', {class: 'actions'}, filter, newButton('level'), newButton('prefab'));
const list = h('div', {id: 'files'}, tools, rows);
const dialog = h('dialog', {id: 'files-dialog', 'aria-label': 'The game’s files'});
const start = starter();

function problemOf(file, {severity, message, ...at}) {
  const parts = [h('b', {'data-severity': severity}, severity), h('span', {}, message),
    h('small', {}, [baseName(at.file), at.line, at.column].filter(Boolean).join(':'))];
  if (!file.url || file.broken || !at.line) return h('div', {class: 'problem', title: at.file}, parts);
  return fileLink({...file, arrival: {at: {file: at.file, line: at.line, column: at.column}}}, {class: 'problem', title: at.file}, parts);
}

// problemsButton counts a file's problems, and unfolds them.
function problemsButton(file) {
  const counts = ['error', 'warning', 'note'].filter(severity => file[`${severity}s`])
    .map(severity => h('span', {'data-severity': severity}, plural(file[`${severity}s`], severity)));
  const onclick = () => {
    if (!unfolded.delete(file.file)) unfolded.add(file.file);
    draw();
  };
  return counts.length && h('button', {class: 'counts', 'aria-expanded': String(unfolded.has(file.file)), onclick}, counts, icon('chevron'));
}

function rowOf(file) {
  const name = baseName(file.file), {usedBy = [], problems = []} = file;
  const label = [icon(file.kind), h('span', {}, h('span', {class: 'folder'}, file.file.slice(0, -name.length)), name),
    file.unsaved && h('em', {class: 'unsaved'}, 'unsaved'),
    file.missing && h('em', {'data-severity': 'error'}, 'moved or deleted'),
    file.broken && h('em', {'data-severity': 'error'}, 'doesn’t load'),
    usedBy.length && h('small', {title: usedBy.join('\n')}, `in ${usedBy.length > 1 ? plural(usedBy.length, 'file') : baseName(usedBy[0])}`)];
  const attributes = {class: `name ${file.kind}`, 'aria-current': file.file === game.file && 'page'};
  const all = unfolded.has(file.file), more = (file.errors ?? 0) + (file.warnings ?? 0) + (file.notes ?? 0) - problems.length;
  return h('li', {'data-file': file.file},
    h('div', {class: 'file'}, file.url ? fileLink(file, attributes, label) : h('div', attributes, label), problemsButton(file)),
    problems.slice(0, all ? undefined : Number(Boolean(file.broken))).map(problem => problemOf(file, problem)),
    all && more > 0 && h('p', {class: 'hint'}, `“levelio check” lists ${more} more.`));
}

function sectionOf(kind, files) {
  return files.length ? [
    h('h3', {}, headings[kind], ' ', h('small', {}, String(files.length))),
    h('ul', {'data-kind': kind}, files.slice(0, mostRows).map(rowOf)),
    ...files.length > mostRows ? [h('p', {class: 'hint'}, 'Type a name to see the others.')] : [],
  ] : [];
}

// draw keeps the focus on its file.
function draw() {
  if (!listing) return;
  tools.hidden = Boolean(listing.canStart);
  if (listing.canStart) return void (start.isConnected || rows.replaceChildren(start));
  const words = filter.value.toLowerCase().split(/\s+/);
  const files = listing.files.filter(({file}) => words.every(word => file.toLowerCase().includes(word)));
  const focus = document.activeElement, focused = rows.contains(focus) && focus.closest('li')?.dataset.file;
  rows.replaceChildren(...Object.keys(headings).flatMap(kind => sectionOf(kind, files.filter(file => file.kind === kind))));
  if (!files.length) rows.append(h('p', {class: 'empty'}, listing.files.length ? 'No file has that name.' : 'This game has no level yet.'));
  if (focused) rows.querySelector(`[data-file="${CSS.escape(focused)}"] ${focus.matches('.counts') ? '.counts' : 'a'}`)?.focus();
}

// refresh goes on for as long as the list is in sight, since nothing tells of a change on disk.
async function refresh() {
  clearTimeout(timer);
  if (waiting || !list.checkVisibility()) return;
  const began = performance.now();
  waiting = true;
  const answer = document.hidden && listing || await call('files').catch(() => listing); // a banner tells of a game that has ended
  waiting = false;
  timer = setTimeout(refresh, 1000 + Math.min(3 * (performance.now() - began), 5000));
  if (JSON.stringify(listing) !== JSON.stringify(listing = answer)) draw();
}

// showHome makes the list the page. Below a file's URL, trouble is why that can't be shown.
export function showHome(trouble) {
  if (!$('home').contains(list)) {
    document.body.classList.add('no-level');
    $('home').firstElementChild.append(list);
    $('home').append($('toast'));
    startGame();
    refresh();
    filter.focus();
  }
  $('trouble').hidden = !game.file;
  if (game.file && $('trouble').title !== trouble.message) {
    $('trouble').title = trouble.message;
    $('trouble').replaceChildren(h('h2', {}, `${game.file} can’t be opened`), h('pre', {}, trouble.message),
      h('p', {class: 'hint'}, trouble.code === 'no-level' && 'Mend it in a text editor, and it opens here by itself.'));
  }
}

function showFiles() {
  if ($('home').contains(list)) return filter.select();
  dialog.append(list);
  document.body.append(dialog);
  dialog.showModal();
  filter.select();
  refresh();
}

list.onkeydown = e => {
  const stops = [filter, ...rows.querySelectorAll('a.name')], at = stops.indexOf(e.target);
  if (at < 0) return;
  if (e.key === 'Enter' && e.target === filter) stops[1]?.click();
  else if (e.key === 'ArrowDown') stops[at + 1]?.focus();
  else if (e.key === 'ArrowUp') stops[at - 1]?.focus();
  else if (e.key === 'Escape' && dialog.open) dialog.close();
  else return;
  e.preventDefault();
};
dialog.onclick = e => e.target === dialog && dialog.close(); // the list fills it, so that is the backdrop
$('show-files').onclick = () => game.served && showFiles();
on('game', refresh);
