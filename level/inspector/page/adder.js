// The form that gives an open object a property that it doesn't have yet.

import {write} from './api.js';
import {h} from './dom.js';

// adder returns a form that is one typed field to applyTyped, for as long as it has any text.
export function adder(objects) {
  const name = h('input', {placeholder: 'new property', 'aria-label': 'Name of a new property', required: true});
  const value = h('input', {placeholder: 'value', 'aria-label': 'Value of the new property'});
  const message = h('p', {class: 'message refusal', role: 'alert'});
  const form = h('form', {class: 'new'}, name, value, h('button', {class: 'outlined'}, 'Add'), message);
  let sending = null;

  async function send() {
    const sent = [name.value, value.value];
    try {
      if (!name.value.trim()) throw new Error('The new property needs a name.');
      await write('set', {object: objects, property: name.value.trim(), value: value.value, new: true});
    } catch (error) {
      message.textContent = error.message;
      return false;
    }
    if (name.value === sent[0] && value.value === sent[1]) form.abandon();
    return true;
  }

  form.apply = async () => !form.matches('.typed') || (sending ??= send().finally(() => sending = null));
  form.abandon = () => {
    form.reset();
    form.classList.remove('typed');
    message.textContent = '';
  };
  form.focus = () => name.focus();
  form.oninput = () => {
    form.value = name.value.trim() || value.value;
    form.classList.toggle('typed', Boolean(form.value));
  };
  form.onkeydown = e => {
    if (e.key === 'Escape') form.abandon();
  };
  form.onsubmit = async e => {
    e.preventDefault();
    if (await form.apply()) name.focus();
  };
  return form;
}
