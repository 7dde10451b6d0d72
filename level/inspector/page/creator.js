// Making a level, a prefab, or the first files of a game.

import {write} from './api.js';
import {$, h} from './dom.js';
import {game, go} from './game.js';
import {on} from './model.js';

const folderOf = file => file.slice(0, file.lastIndexOf('/') + 1);

// usualFolder returns the one that has most files of a kind, or undefined.
function usualFolder(kind, files) {
  const byFolder = Map.groupBy(files.filter(file => file.kind === kind && !file.file.startsWith('../')), file => folderOf(file.file));
  return [...byFolder].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}

// formFor makes a form that shows why its action was refused.
function formFor(attributes, action, ...children) {
  const message = h('p', {class: 'message refusal', role: 'alert'});
  const onsubmit = e => {
    e.preventDefault();
    action().catch(error => message.textContent = error.message);
  };
  return h('form', {...attributes, onsubmit, oninput: () => message.textContent = ''}, ...children, message);
}

const field = (name, value) => h('input', {name, value, required: true, spellcheck: 'false', autocomplete: 'off'});

// askForFile makes a level or a prefab, by default beside its like, and goes there.
export function askForFile(kind, files) {
  const ofLevels = usualFolder('level', files) ?? '';
  const folder = kind === 'level' ? ofLevels : usualFolder('prefab', files.filter(({file}) => /(^|\/)prefabs?\//i.test(file))) ?? `${ofLevels}prefabs/`;
  const name = field('file', folder);
  const form = formFor({}, async () => go(await write('create', {file: name.value, kind})),
    h('label', {}, `Its name, below ${game.name}`, name),
    h('p', {class: 'hint'}, 'The file is XML, unless you end its name in .json or .yaml.', kind === 'prefab' && ' It goes into a folder called prefabs.'),
    h('div', {class: 'actions'}, h('button', {class: 'primary'}, 'Create'),
      h('button', {class: 'outlined', type: 'button', onclick: () => dialog.close()}, 'Cancel')));
  const dialog = h('dialog', {id: 'creator', 'aria-label': `New ${kind}`, onclose: () => dialog.remove()}, h('h2', {}, `New ${kind}`), form);
  document.body.append(dialog);
  dialog.showModal();
  name.setSelectionRange(folder.length, folder.length);
}

// starter makes the form that starts a game in an empty folder.
export function starter() {
  const fields = {class: field('class', 'crate'), template: field('template', 'heavy'), level: field('level', 'start')};
  const step = (name, title, text) => h('label', {}, h('span', {}, h('b', {}, title), h('small', {}, text)), fields[name]);
  async function start() {
    const names = Object.fromEntries(Object.entries(fields).map(([name, input]) => [name, input.value.trim()]));
    await go(await write('start', names), {firstSteps: names});
  }
  return formFor({id: 'starter'}, start,
    h('h2', {}, 'Start a game'),
    h('p', {}, 'This folder has none yet. A game begins with three small text files. Name its first things, or keep these names.'),
    step('class', 'A class', 'is a kind of object. It says which properties such objects have, in classes.xml.'),
    step('template', 'A template', 'is a set of values that many objects share, in templates.xml.'),
    step('level', 'A level', 'holds the objects. Each keeps only the values in which it differs.'),
    h('button', {class: 'primary'}, 'Start the game'));
}

on('first-steps', names => {
  $('first-steps').firstElementChild.textContent = `Your game is on disk. Drag ${names.class}1 in the view, change its health on the right, ` +
    'or add an object with +, and then Save. More classes and templates are made under Definitions.';
  $('first-steps').hidden = false;
});
$('first-steps').lastElementChild.onclick = () => $('first-steps').hidden = true;
