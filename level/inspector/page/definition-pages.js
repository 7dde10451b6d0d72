// One class with its defaults, or one template with its values, and the objects that they reach.

import {call, write} from './api.js';
import {askForClass, askForName, askForProperty} from './definition-forms.js';
import {baseName, complain, h, iconButton, plural, setText, toast} from './dom.js';
import {textField} from './fields.js';
import {emit, labelOf, model, select} from './model.js';

const button = (label, action, attributes = {}) => h('button', {class: 'outlined', onclick: () => action().catch(complain), ...attributes}, label);

// replaceIfChanged leaves alone what shows the same state, so that a click on it isn't lost.
function replaceIfChanged(element, state, children) {
  if (element.state !== (element.state = JSON.stringify(state))) element.replaceChildren(...children().flat().filter(Boolean));
}

// summaryOf words a declaration, as in "float, 0 to 20".
function summaryOf({kind, min, max, record}) {
  const range = min !== undefined && max !== undefined ? `${min} to ${max}` : min !== undefined ? `from ${min}` : max !== undefined && `up to ${max}`;
  return [record ? `${kind} of ${record}` : kind, range].filter(Boolean).join(', ');
}

// ValueRow is one default or one value. Set sends its text.
class ValueRow {
  constructor(name, set, selectReach) {
    this.message = h('p', {class: 'message refusal', role: 'alert'});
    const apply = text => set(text).then(() => '', error => error.message).then(refusal => !(this.message.textContent = refusal));
    this.field = textField({'aria-label': name, placeholder: 'empty'}, apply, 'textarea');
    this.menu = h('select', {'aria-label': name, onchange: () => apply(this.menu.value)});
    this.about = h('small');
    this.doc = h('p', {class: 'hint'});
    this.actions = h('span', {class: 'tools'});
    this.reach = h('button', {class: 'reach', title: 'Select the objects that take this value', onclick: () => selectReach(name)});
    this.element = h('div', {class: 'value', 'data-value': name, onabandon: () => this.message.textContent = ''},
      h('div', {}, h('b', {}, name), this.about), h('div', {class: 'control'}, this.field, this.menu), this.reach, this.actions, this.doc, this.message);
  }

  show({text, declared = {}, inherited, from, locked, actions}) {
    const choices = declared.kind === 'bool' ? ['false', 'true'] : declared.kind === 'enum' && declared.choices;
    this.element.classList.toggle('inherited', inherited);
    setText(this.about, [summaryOf(declared), from && `from ${from}`].filter(Boolean).join(' · '));
    setText(this.doc, declared.doc ?? '');
    Object.assign(this.field, {hidden: Boolean(choices), disabled: locked}).show(text);
    Object.assign(this.menu, {hidden: !choices, disabled: locked});
    replaceIfChanged(this.menu, [choices, text], () => [...new Set([...choices || [], text])].map(choice => h('option', {value: choice}, choice)));
    this.menu.value = text;
    replaceIfChanged(this.actions, [declared, inherited, from, locked], actions);
  }
}

// frame makes what the pages of a class and of a template have in common.
function frame(kind, name, pane, set) {
  const rows = new Map(), about = h('p'), notice = h('p', {class: 'notice'}), buttons = h('div', {class: 'actions'});
  const values = h('div', {class: 'values'}), reached = h('div', {id: 'reached', class: 'actions'}), foot = h('footer');

  async function selectObjects(ids) {
    await pane.close();
    select(ids);
    emit('reveal');
  }

  const selectReach = property => call('reach', {[kind]: name, property}).then(({objects}) => selectObjects(objects)).catch(complain);
  const rename = async (subject, title) => {
    const renamed = await askForName(subject, title);
    if (subject.of === kind) pane.open(kind, renamed);
  };

  return {
    foot, rename,
    element: h('div', {}, h('header', {}, h('h2', {}, h('small', {'data-kind': kind}, kind), name), buttons, about), notice, reached, values, foot),
    showHead(definition, parents, {noRename}, warning, more = () => []) {
      const link = parent => h('button', {class: 'link', onclick: () => pane.open(kind, parent)}, parent);
      const file = definition.file && h('span', {class: 'hint', title: definition.file}, `in ${baseName(definition.file)}`);
      replaceIfChanged(about, [parents, definition.file], () => [parents.length && 'extends', parents.map(link), file]);
      setText(notice, warning ? `${warning[0].toUpperCase()}${warning.slice(1)}.` : '');
      const refusal = definition.locked ?? noRename;
      const action = async () => refusal ? toast(`It can’t be renamed: ${refusal}.`, true) : rename({of: kind, old: name}, `Rename ${kind} ${name}`);
      replaceIfChanged(buttons, [refusal, definition.origin], () => [more(), button('Rename', action, {id: 'rename-definition'})]);
    },
    showRows(list) {
      for (const row of list) {
        if (!rows.has(row.name)) rows.set(row.name, new ValueRow(row.name, text => set(row.name, text), selectReach));
        rows.get(row.name).show(row);
      }
      replaceIfChanged(values, list.map(row => row.name), () => list.map(row => rows.get(row.name).element));
    },
    showReach({count, objects, properties = {}}) {
      for (const [property, row] of rows) {
        setText(row.reach, count ? `reaches ${(properties[property] ?? 0).toLocaleString('en')}` : '');
        row.reach.disabled = !properties[property];
      }
      const nodes = objects.map(id => model.byId.get(id)).filter(Boolean);
      replaceIfChanged(reached, [count, objects, nodes.map(labelOf)], () => [
        h('span', {class: 'hint'}, count ? `${plural(count, 'object')} in this level:` : 'No object in this level has it.'),
        nodes.map(node => button(labelOf(node), () => selectObjects([node.id]), {class: 'chip'})),
        count > 1 && button('Select all', async () => selectReach(), {class: 'link'}),
      ]);
    },
  };
}

export function classPage(name, pane) {
  const page = frame('class', name, pane, (property, text) => write('setProperty', {class: name, name: property, default: text}));
  const add = button('Add a property', () => askForProperty(name), {id: 'new-property'});
  page.foot.append(add);

  function show(definition, all) {
    const undeclared = definition.origin === 'none', locked = Boolean(definition.locked);
    const warning = undeclared ? 'nothing declares this class, so its objects take any property, and no typo is noticed' : definition.locked;
    page.showHead(definition, [definition.extends].filter(Boolean), all, warning, () => undeclared
      ? button('Declare it', () => askForClass({name}), {id: 'declare-class'})
      : button('Extend', async () => pane.open('class', await askForClass({parent: name})), {id: 'extend-class', title: 'Make a class that has all of this one’s properties'}));
    add.hidden = locked || undeclared;
    page.showRows(definition.properties.map(p => {
      const isOwn = p.from === name;
      const actions = () => locked ? [] : [
        p.changed && iconButton('revert', `Take ${definition.extends}’s again`, () => write('unsetProperty', {class: name, name: p.name}).catch(complain)),
        isOwn && !p.record && button('Edit', () => askForProperty(name, p), {class: 'edit', 'aria-label': `Edit ${p.name}`}),
        isOwn && !all.noRename && button('Rename', () => page.rename({of: 'property', class: name, old: p.name}, `Rename ${p.name} of ${name}`), {class: 'rename', 'aria-label': `Rename ${p.name}`}),
      ];
      return {name: p.name, text: p.default, declared: p, inherited: !isOwn && !p.changed, from: !isOwn && p.from, locked: locked || Boolean(p.record), actions};
    }));
  }
  return {...page, show};
}

export function templatePage(name, pane) {
  const set = (property, value) => write('setTemplate', {template: name, property, value});
  const page = frame('template', name, pane, set);
  const known = h('datalist', {id: 'known-properties'}), message = h('p', {class: 'message refusal', role: 'alert'});
  const key = h('input', {placeholder: 'another property', 'aria-label': 'Name of another property', required: true, list: known.id, autocomplete: 'off'});
  const value = h('input', {placeholder: 'value', 'aria-label': 'Its value'});
  const form = h('form', {class: 'new', oninput: () => message.textContent = ''}, key, value, h('button', {class: 'outlined'}, 'Add'), known, message);
  form.onsubmit = e => {
    e.preventDefault();
    set(key.value.trim(), value.value).then(() => form.reset(), error => message.textContent = error.message);
  };
  page.foot.append(form);

  function show(definition, all) {
    const users = all.classes.filter(c => definition.classes?.includes(c.name)), locked = Boolean(definition.locked);
    const declarations = [...users, ...all.classes].flatMap(c => c.properties);
    const offered = [...new Set((users.length ? users : all.classes).flatMap(c => c.properties.map(p => p.name)))];
    replaceIfChanged(known, offered, () => offered.map(property => h('option', {value: property})));
    page.showHead(definition, definition.extends ?? [], all, definition.locked);
    form.hidden = locked;
    page.showRows(definition.values.map(v => {
      const inherited = v.from !== name;
      const remove = () => write('unsetTemplate', {template: name, property: v.name}).catch(complain);
      const actions = () => [!inherited && !locked && iconButton('trash', `Remove ${v.name}`, remove)];
      return {name: v.name, text: v.value, declared: declarations.find(p => p.name === v.name), inherited, from: inherited && v.from, locked, actions};
    }));
  }
  return {...page, show};
}
