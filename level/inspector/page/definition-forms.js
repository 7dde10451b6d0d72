// The dialogs that add and rename definitions. Each resolves to the name that it has given, or to undefined.

import {call, write} from './api.js';
import {h, plural, toast} from './dom.js';
import {applyTyped} from './fields.js';
import {labelOf} from './model.js';

const input = (name, value = '', attributes = {}) => h('input', {name, value, spellcheck: 'false', autocomplete: 'off', ...attributes});

const menu = (name, options, chosen) => h('select', {name}, options.map(([value, text]) => h('option', {value, selected: value === chosen}, text)));

const labelled = (label, ...controls) => h('label', {}, h('span', {}, label), ...controls);

const hint = text => h('p', {class: 'hint'}, text);

// ask shows a form until submit takes it, or the user leaves. A refusal is shown in it.
function ask(title, verb, children, submit) {
  const message = h('p', {class: 'message refusal', role: 'alert'}), button = h('button', {class: 'primary'}, verb);
  const cancel = h('button', {class: 'outlined', type: 'button', onclick: () => dialog.close()}, 'Cancel');
  const form = h('form', {oninput: () => message.textContent = ''}, children, message, h('div', {class: 'actions'}, button, cancel));
  const dialog = h('dialog', {id: 'definer', 'aria-label': title}, h('h2', {}, title), form);
  let outcome;
  form.onsubmit = async e => {
    e.preventDefault();
    button.disabled = true;
    try {
      outcome = await submit(field => form.elements.namedItem(field).value.trim());
      dialog.close();
    } catch (error) {
      message.textContent = error.message;
    }
    button.disabled = false;
  };
  document.body.append(dialog);
  dialog.showModal();
  form.querySelector('input')?.select();
  return new Promise(resolve => dialog.onclose = () => {
    dialog.remove();
    resolve(outcome);
  });
}

async function currentDefinitions() {
  await applyTyped();
  return call('definitions');
}

// declaresClasses is false for a game whose objects may be of any class.
export const declaresClasses = ({classes}) => classes.some(c => c.origin === 'file' || c.origin === 'go');

export async function askForClass({name = '', parent = ''} = {}) {
  const all = await currentDefinitions();
  const parents = all.classes.filter(c => c.origin === 'file' || c.origin === 'go').map(c => [c.name, c.name]);
  const others = all.classes.filter(c => c.origin === 'none' && c.name !== name).length;
  return ask('New class', 'Add the class', [
    labelled('Name', input('name', name, {required: true})),
    parents.length && labelled('Extends', menu('extends', [['', 'nothing'], ...parents], parent)),
    labelled('What it is', input('doc', '', {placeholder: 'optional'})),
    parents.length && hint('It has all properties of the class that it extends, and you can add more.'),
    !declaresClasses(all) && others && hint('It is the game’s first. Each class that is not declared will then be listed as a problem.'),
  ], async field => {
    await write('addClass', {name: field('name'), extends: parents.length ? field('extends') : '', doc: field('doc')});
    return field('name');
  });
}

const kinds = [
  ['float', 'number'], ['int', 'whole number'], ['uint', 'whole number, not negative'], ['bool', 'yes or no'], ['string', 'text'], ['enum', 'one of some choices'],
  ['color', 'colour'], ['vec2', 'two numbers'], ['vec3', 'three numbers'], ['vec4', 'four numbers'], ['duration', 'duration'],
  ['ref', 'another object'], ['list', 'list'], ['', 'anything'],
].map(([kind, words]) => [kind, kind ? `${words} (${kind})` : words]);

const hasRange = kind => /^(u?int|float|vec\d|duration)$/.test(kind);

// askForProperty adds one to a class, or changes the declaration that it is given.
export async function askForProperty(className, old) {
  await applyTyped();
  const kind = menu('kind', kinds, old ? old.kind ?? '' : 'float');
  const number = (name, label) => input(name, old?.[name], {placeholder: label, 'aria-label': label});
  const range = labelled('Range', number('min', 'least'), number('max', 'most'), number('step', 'step'));
  const choices = labelled('Choices', input('choices', old?.choices?.join(', '), {placeholder: 'apart by commas'}));
  kind.onchange = () => [range.hidden, choices.hidden] = [!hasRange(kind.value), kind.value !== 'enum'];
  kind.onchange();

  function settingsOf(field) {
    const bound = name => range.hidden ? '' : field(name);
    const listed = choices.hidden ? [] : field('choices').split(',').map(choice => choice.trim()).filter(Boolean);
    return {kind: kind.value, default: field('default'), min: bound('min'), max: bound('max'), step: bound('step'), choices: listed, doc: field('doc')};
  }

  const children = [
    !old && labelled('Name', input('name', '', {required: true})), labelled('Kind', kind), choices, range,
    labelled('Default', input('default', old?.default, {placeholder: old ? 'empty' : 'zero, empty or the first choice'})),
    labelled('What it means', input('doc', old?.doc, {placeholder: 'optional'})),
  ];
  const before = old && settingsOf(name => children.filter(Boolean).map(child => child.querySelector(`[name=${name}]`)).find(Boolean).value.trim());
  return ask(old ? `${old.name} of ${className}` : `New property of ${className}`, old ? 'Change' : 'Add the property', children, async field => {
    // What was not changed keeps its spelling in the file.
    const isGiven = ([key, value]) => old ? String(value) !== String(before[key]) : value.length;
    const settings = Object.entries(settingsOf(field)).filter(isGiven), name = old?.name ?? field('name');
    if (!old || settings.length) await write(old ? 'setProperty' : 'addProperty', {class: className, name, ...Object.fromEntries(settings)});
    return name;
  });
}

export async function askForTemplate() {
  const parents = (await currentDefinitions()).templates.map(t => [t.name, t.name]);
  return ask('New template', 'Add the template', [
    labelled('Name', input('name', '', {required: true})),
    parents.length && labelled('Extends', menu('extends', [['', 'nothing'], ...parents])),
    hint('You give it values next. To start with an object’s, select that and choose Make template.'),
  ], async field => {
    await write('addTemplate', {name: field('name'), extends: parents.length && field('extends') ? [field('extends')] : []});
    return field('name');
  });
}

// askForTemplateFrom makes a template of the values that the user ticks.
export async function askForTemplateFrom(node) {
  await applyTyped();
  const {values} = await call('shareable', {object: node.id});
  const boxes = values.map(v => h('input', {type: 'checkbox', value: v.name, checked: Boolean(v.suggested)}));
  return ask(`Make a template from ${labelOf(node)}`, 'Make the template', [
    labelled('Name', input('name', '', {required: true})),
    h('div', {class: 'ticks'}, values.map((v, i) => h('label', {}, boxes[i], h('span', {}, v.name), h('code', {}, v.value)))),
    hint(`The ticked values move into the template, and the object takes them from there.${node.template ? ` It extends ${node.template}.` : ''}`),
  ], async field => {
    await write('addTemplate', {name: field('name'), object: node.id, properties: boxes.filter(box => box.checked).map(box => box.value)});
    return field('name');
  });
}

export async function askForName(subject, title) {
  await applyTyped();
  const done = await ask(title, 'Rename', [
    labelled('New name', input('name', subject.old, {required: true})),
    hint('It changes in every file of the game, also in those that are not open. Nothing is written until you save.'),
  ], async field => ({name: field('name'), ...await write('rename', {...subject, new: field('name')})}));
  if (!done) return undefined;
  const summary = `Renamed in ${plural(done.files.length, 'file')}`;
  if (done.warnings) await ask(`${summary}, but look at this`, 'Close', [h('ul', {}, done.warnings.map(text => h('li', {}, text)))], async () => {});
  else toast(`${summary}. “Changes” shows them.`);
  return done.name;
}
