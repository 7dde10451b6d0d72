// Dialogs: one that picks one of many things by typing, and one that asks.

import {h} from './dom.js';

const most = 100;

// pick resolves to the value of one of search(query), a list of {label, note, value},
// or to undefined if the user leaves.
export function pick(title, search) {
  let items = [], active = 0, chosen;
  const list = h('div', {id: 'choices', role: 'listbox', 'aria-label': title});
  const input = h('input', {role: 'combobox', 'aria-label': title, 'aria-controls': 'choices', 'aria-expanded': 'true', placeholder: 'Type here', spellcheck: 'false'});
  const rest = h('p', {class: 'hint'});
  const dialog = h('dialog', {class: 'picker', 'aria-label': title}, h('h2', {}, title), input, list, rest);

  function choose(item) {
    chosen = item.value;
    dialog.close();
  }

  function activate(index) {
    active = Math.max(0, Math.min(index, items.length - 1));
    [...list.children].forEach((option, i) => option.ariaSelected = i === active);
    list.children[active]?.scrollIntoView({block: 'nearest'});
    input.setAttribute('aria-activedescendant', `choice-${active}`);
  }

  function fill() {
    const all = search(input.value.trim());
    items = all.slice(0, most);
    list.replaceChildren(...items.map((item, i) =>
      h('div', {id: `choice-${i}`, role: 'option', onclick: () => choose(item)}, h('span', {}, item.label), h('small', {}, item.note))));
    rest.textContent = all.length > most ? 'Type more to see the others.' : '';
    activate(0);
  }

  input.oninput = fill;
  input.onkeydown = e => {
    if (e.key === 'Enter' && items.length) choose(items[active]);
    else if (e.key === 'ArrowDown') activate(active + 1);
    else if (e.key === 'ArrowUp') activate(active - 1);
    else return;
    e.preventDefault();
  };
  dialog.onclick = e => {
    const box = dialog.getBoundingClientRect();
    if (e.clientX < box.left || e.clientX > box.right || e.clientY < box.top || e.clientY > box.bottom) dialog.close();
  };
  document.body.append(dialog);
  dialog.showModal();
  fill();
  return new Promise(resolve => dialog.onclose = () => {
    dialog.remove();
    resolve(chosen);
  });
}

// ask resolves to whether the user agrees to something that can't be undone.
export function ask(question, label) {
  const button = (text, answer) => h('button', {class: `outlined ${answer}`, onclick: () => dialog.close(answer)}, text);
  const dialog = h('dialog', {role: 'alertdialog', 'aria-label': question}, h('h2', {}, question),
    h('div', {class: 'actions'}, button('Cancel', 'no'), button(label, 'yes')));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise(resolve => dialog.onclose = () => {
    dialog.remove();
    resolve(dialog.returnValue === 'yes');
  });
}
