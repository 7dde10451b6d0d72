// The inputs that controls are made of. Each has show(), which never disturbs a
// user who is typing or dragging.

import {cancel, newGesture, writes} from './api.js';
import {complain, drag, h, onEscape} from './dom.js';
import {roundAbove, snapped, tidy} from './numbers.js';

// applyTyped applies what is typed in any field, or in those of one element. If that is refused it returns to the
// field, and rejects, so that whatever was to follow doesn't.
export async function applyTyped(within = document) {
  for (const field of within.querySelectorAll('.typed')) {
    if (await field.apply() || !field.isConnected) continue;
    field.focus();
    throw new Error(`“${field.value.slice(0, 40)}” was not taken; its field says why. Escape drops it.`);
  }
}

// The game has neither what is being typed, nor changes that wait their turn.
addEventListener('beforeunload', e => {
  if (writes.open > 1 || document.querySelector('.typed')) e.preventDefault();
});

// textField applies its text on Enter or on leaving. Apply resolves to whether
// the text was taken; one that was refused stays until it is mended or abandoned.
export function textField(attributes, apply, tag = 'input') {
  const field = h(tag, {spellcheck: 'false', autocomplete: 'off', rows: tag === 'textarea' && 1, ...attributes});
  let shown = '', sending = null;
  const typed = () => field.classList.contains('typed');

  function restore() {
    field.classList.remove('typed');
    if (field.value !== shown) field.value = shown;
    sending = null;
    fit();
  }

  function fit() {
    if (tag === 'textarea') field.rows = field.value.split('\n', 10).length;
  }

  async function send() {
    if (!typed()) return true;
    const text = field.value, taken = await (sending ??= apply(text));
    if (field.value !== text) return taken;
    sending = null;
    if (taken) {
      shown = text;
      restore();
    }
    return taken;
  }

  field.oninput = () => {
    field.classList.add('typed');
    sending = null;
    fit();
  };
  field.onblur = () => typed() ? send() : restore();
  field.apply = send;
  field.abandon = () => {
    restore();
    field.dispatchEvent(new Event('abandon', {bubbles: true}));
  };
  field.addEventListener('keydown', e => {
    if (e.key === 'Escape') {
      field.abandon();
    } else if (e.key === 'Enter' && !e.isComposing && !(e.shiftKey && tag === 'textarea')) {
      e.preventDefault();
      send();
    }
  });
  field.show = (text, mixed = false) => {
    shown = mixed ? '' : text;
    field.placeholder = mixed ? 'mixed' : attributes.placeholder ?? '';
    if (typed()) return;
    // A value that play keeps changing stays selected, so that typing replaces it.
    const marked = document.activeElement === field && field.selectionStart !== field.selectionEnd && field.value !== shown;
    restore();
    if (marked) field.select();
  };
  return field;
}

const decimalsOf = text => Math.min(/\.(\d+)/.exec(text)?.[1].length ?? 0, 3);

export const isWhole = p => p.control === 'int' || p.control === 'uint';

// stepOf is the declared step, or one that suits how the number is written.
export const stepOf = (p, text) => p.step || (isWhole(p) || !p.kind && !text.includes('.') ? 1 : 10 ** -Math.max(1, decimalsOf(text)));

// spell writes a number like the one that it replaces: 2 after "1.0" is "2.0".
export const spell = (number, like) => Number.isInteger(number) && like.includes('.') ? number.toFixed(1) : String(number);

// numberField is a text field that the arrow keys step, as does dragging its
// handle. Current returns the property, and apply takes a text and a gesture.
export function numberField(attributes, current, apply, handle) {
  const field = textField({...attributes, class: 'number'}, apply), show = field.show;
  let dragging = false, gesture;

  function stepper() {
    const p = current(), text = field.value, start = Number(text.trim() || NaN), step = stepOf(p, text);
    return (steps, gesture) => {
      if (Number.isNaN(start) || field.disabled) return;
      const low = p.min ?? (p.control === 'uint' ? 0 : -Infinity);
      field.value = spell(Math.max(low, Math.min(tidy(start + steps * step), p.max ?? Infinity)), text);
      field.classList.remove('typed');
      apply(field.value, gesture);
    };
  }

  field.addEventListener('keydown', e => {
    const sign = {ArrowUp: 1, ArrowDown: -1}[e.key];
    if (!sign) return;
    e.preventDefault();
    if (!e.repeat) gesture = newGesture();
    stepper()(sign * (e.shiftKey ? 10 : 1), gesture);
  });
  handle?.addEventListener('pointerdown', e => {
    const move = stepper(), gesture = newGesture();
    let last = 0, moved = false;
    e.preventDefault();
    field.focus(); // so that keys no longer go to the tree
    dragging = true;
    drag(e, dx => {
      const steps = Math.trunc(dx / 4);
      if (steps === last) return;
      [last, moved] = [steps, true];
      move(steps, gesture);
    }, cancelled => {
      dragging = false;
      if (cancelled && moved) cancel(gesture).catch(complain);
    });
  });
  field.show = (...value) => dragging || show(...value);
  return field;
}

// slider spans the declared range. Without one it spans a range around the value.
export function slider(label, apply) {
  const input = h('input', {type: 'range', 'aria-label': label});
  let gesture, held = false, like = '', reach = 0;
  let frozen = null; // the value at which a cancelled drag stays
  const paint = () => input.style.setProperty('--part', `${100 * (input.value - input.min) / (input.max - input.min) || 0}%`);

  input.onpointerdown = () => {
    [gesture, held] = [newGesture(), true];
    const listening = new AbortController();
    const before = input.value;
    onEscape(() => {
      if (frozen === null && input.value !== before) cancel(gesture).catch(complain);
      input.value = frozen = before;
      paint();
    }, listening.signal);
    for (const type of ['pointerup', 'pointercancel']) {
      addEventListener(type, () => {
        held = false;
        setTimeout(() => frozen = null); // Firefox moves the thumb once more
        listening.abort();
      }, {signal: listening.signal});
    }
  };
  input.onkeydown = e => {
    if (!e.repeat) gesture = newGesture();
  };
  input.oninput = () => {
    if (frozen !== null) return void (input.value = frozen);
    paint();
    apply(spell(tidy(input.valueAsNumber), like), gesture);
  };
  input.show = p => {
    if (held) return;
    const value = p.numbers?.[0] ?? 0;
    if (Math.abs(value) >= reach) reach = Math.max(isWhole(p) || !p.kind && !p.value.includes('.') ? 10 : 1, roundAbove(Math.abs(value) * 1.2));
    const low = p.min ?? Math.min(value < 0 || input.min < 0 ? -reach : 0, (p.max ?? Infinity) - reach), high = p.max ?? Math.max(reach, low + reach);
    const fine = 10 ** Math.floor(Math.log10((high - low) / 100 || 1));
    const step = p.step || (isWhole(p) || !p.kind && !p.value.includes('.') && high > 1 ? 1 : fine);
    Object.assign(input, {min: p.min ?? snapped(low, step), max: high, step});
    input.value = value;
    input.ariaValueText = like = p.value;
    paint();
  };
  return input;
}
