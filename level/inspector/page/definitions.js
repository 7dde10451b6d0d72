// The game's classes and templates, which lie over the view while they are shown.

import {call, sparing} from './api.js';
import {classPage, templatePage} from './definition-pages.js';
import {askForClass, askForTemplate} from './definition-forms.js';
import {$, complain, h} from './dom.js';
import {applyTyped} from './fields.js';
import {model, on} from './model.js';

const mostListed = 300;

const filter = h('input', {type: 'search', placeholder: 'Filter', 'aria-label': 'Filter the definitions', oninput: showList});
const list = h('div', {id: 'definition-list'}), detail = h('div', {id: 'definition'});
const pane = h('section', {id: 'definitions', 'aria-label': 'Definitions', hidden: true}, h('nav', {}, h('div', {class: 'bar'}, filter), list), detail);
$('middle').prepend(pane);

let all = null, chosen = null, page = null, listed, steps;

const find = ({kind, name} = {}) => all?.[kind === 'class' ? 'classes' : 'templates'].find(d => d.name === name);

// openDefinitions shows the pane, and in it a class or a template if one is named.
export async function openDefinitions(kind, name) {
  await applyTyped();
  if (name !== undefined) chosen = {kind, name};
  pane.hidden = false;
  $('show-definitions').ariaPressed = true;
  refresh(true);
}

export async function closeDefinitions() {
  await applyTyped();
  pane.hidden = true;
  $('show-definitions').ariaPressed = false;
}

const open = (kind, name) => name === undefined || openDefinitions(kind, name).catch(complain);

const badges = {go: 'Go', format: 'editor’s', none: 'undeclared'};

function group(title, kind, definitions, ask) {
  const fitting = definitions.filter(d => d.name.toLowerCase().includes(filter.value.trim().toLowerCase()));
  const entry = d => h('button', {
    class: 'entry', [`data-${kind}`]: d.name, 'aria-current': chosen?.kind === kind && chosen.name === d.name && 'true', onclick: () => open(kind, d.name),
  }, h('span', {}, d.name), badges[d.origin] && h('em', {}, badges[d.origin]), h('small', {title: 'Objects in this level'}, d.objects ? d.objects.toLocaleString('en') : ''));
  return [
    h('h3', {}, title, h('button', {id: `new-${kind}`, class: 'outlined', 'aria-label': `New ${kind}`, onclick: () => ask().then(name => open(kind, name), complain)}, 'New')),
    ...fitting.slice(0, mostListed).map(entry),
    h('p', {class: 'hint'}, fitting.length > mostListed ? 'Filter to see the others.' : fitting.length ? '' : 'None.'),
  ];
}

function showList() {
  const summary = d => [d.name, d.origin, d.objects];
  const state = JSON.stringify([all.classes.map(summary), all.templates.map(summary), chosen, filter.value]);
  if (listed === (listed = state)) return;
  list.replaceChildren(...group('Classes', 'class', all.classes, askForClass), ...group('Templates', 'template', all.templates, askForTemplate));
}

function chooseAny() {
  const [kind, first] = all.classes.length ? ['class', all.classes.find(c => c.objects) ?? all.classes[0]] : ['template', all.templates[0]];
  return first ? {kind, name: first.name} : null;
}

const introduction = 'A class says which properties a kind of object has. A template is a set of values that many objects share. Make one with New.';

const refresh = sparing(async () => {
  if (pane.hidden) return;
  const asked = chosen, answer = await call('definitions').catch(() => null); // a banner says why
  if (!answer || asked !== chosen) return;
  all = answer;
  if (!find(chosen ?? undefined)) chosen = chooseAny();
  showList();
  if (!chosen) {
    page = null;
    return detail.replaceChildren(h('p', {class: 'empty'}, introduction));
  }
  const {kind, name} = chosen;
  if (page?.kind !== kind || page.name !== name) {
    page = {kind, name, ...(kind === 'class' ? classPage : templatePage)(name, {open, close: closeDefinitions})};
    detail.replaceChildren(page.element);
  }
  const shown = page;
  shown.show(find(chosen), all);
  const reach = await call('reach', {[kind]: name, limit: 12}).catch(() => null);
  if (reach) shown.showReach(reach);
});

$('show-definitions').onclick = () => (pane.hidden ? openDefinitions() : closeDefinitions()).catch(complain);
// The table and the properties are hidden meanwhile, so asking for either ends this.
$('show-table').addEventListener('click', e => {
  if (pane.hidden) return;
  if (!$('table').hidden) e.stopImmediatePropagation();
  closeDefinitions().catch(complain);
}, {capture: true});
$('tree').addEventListener('click', e => pane.hidden || !e.target.closest('.label') || closeDefinitions().catch(complain));
on('status', () => {
  const {undo, redo, undoes, unsaved} = model.status;
  if (steps !== (steps = String([undo, redo, undoes, unsaved]))) refresh(true);
});
on('tree', () => refresh());
setInterval(() => document.hidden || refresh(), 1500); // nothing tells of a file that was changed on disk
