// Makes elements. Children that are strings become text, never markup.

export const $ = id => document.getElementById(id);

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

// setText leaves an unchanged text alone, and with it the user's selection.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// keepChildren gives an element some children. Those that stay are not moved, which would take their focus.
export function keepChildren(parent, children) {
  const kept = new Set(children);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

const icons = {
  add: 'M8 3v10M3 8h10',
  catalogue: 'M3.5 12.5v-9A1.5 1.5 0 015 2h7.5v9H5a1.5 1.5 0 000 3h7.5M6 5h4',
  check: 'M3.5 8.5l3 3 6-7',
  chevron: 'M6 4l4 4-4 4',
  copy: 'M6 6h7v7H6zM10 3H3v7',
  eye: 'M1.5 8s2.3-4.3 6.5-4.3S14.5 8 14.5 8s-2.3 4.3-6.5 4.3S1.5 8 1.5 8M8 6.3a1.7 1.7 0 100 3.4 1.7 1.7 0 000-3.4',
  down: 'M8 3v10M4 9l4 4 4-4',
  folder: 'M2 3.5h4L7.5 5H14v7.5H2z',
  definitions: 'M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
  frame: 'M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4M7 7h2v2H7z',
  go: 'M3 8h10M9 4l4 4-4 4',
  keys: 'M1.5 4h13v8h-13zM4 6.5h.1M6.7 6.5h.1M9.3 6.5h.1M12 6.5h.1M5 9.5h6',
  level: 'M2 4l4-1.5L10 4l4-1.5V12l-4 1.5L6 12l-4 1.5zM6 2.5V12M10 4v9.5',
  lock: 'M4 7.5h8v6H4zM5.5 7.5V5a2.5 2.5 0 015 0v2.5',
  other: 'M4 2h5l3 3v9H4zM9 2v3h3',
  pick: 'M8 3.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9M8 1v4M8 11v4M1 8h4M11 8h4',
  prefab: 'M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6',
  redo: 'M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9',
  reset: 'M4 3v10M13 3L6 8l7 5z',
  revert: 'M3 2.5v3.5h3.5M3.3 6A5 5 0 113.4 10',
  rows: 'M3 4h10M3 8h10M3 12h10',
  save: 'M3 3h8l2 2v8H3zM5.5 3v3h4V3M5.5 13V9.5h5V13',
  shut: 'M1.5 6.5s2.3 3.8 6.5 3.8 6.5-3.8 6.5-3.8M4 9.2l-1.4 2M8 10.3v2.4M12 9.2l1.4 2',
  table: 'M2 3h12v10H2zM2 6.5h12M2 9.8h12M6 3v10',
  theme: 'M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11v11M8 5.5l3-2M8 8.5l5-3M8 11.5l5.5-3.3',
  tileset: 'M2.5 2.5h11v11h-11zM8 2.5v11M2.5 8h11',
  trash: 'M3 4.5h10M6 4.5V2.5h4v2M4.5 4.5l.5 9h6l.5-9',
  unlocked: 'M4 7.5h8v6H4zM5.5 7.5V4.5a2.5 2.5 0 014.9-.7',
  undo: 'M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7',
  up: 'M8 13V3M4 7l4-4 4 4',
  wide: 'M2 8h12M5 5L2 8l3 3M11 5l3 3-3 3',
};

export function icon(name) {
  const [svg, path] = ['svg', 'path'].map(tag => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', icons[name]);
  svg.append(path);
  return svg;
}

export const iconButton = (name, label, onclick) => h('button', {'aria-label': label, title: label, onclick}, icon(name));

// onEscape has the Escape key do only one thing, until a signal ends that.
export function onEscape(action, signal) {
  addEventListener('keydown', e => {
    if (e.key !== 'Escape') return;
    e.preventDefault();
    e.stopPropagation();
    action();
  }, {signal, capture: true});
}

// drag follows a pointer from its going down. Move gets the distance so far, and end
// whether the drag was cancelled.
export function drag(down, move, end = () => {}) {
  const element = down.currentTarget, listening = new AbortController(), options = {signal: listening.signal};
  const finish = cancelled => {
    listening.abort();
    end(cancelled);
  };
  element.setPointerCapture(down.pointerId);
  element.addEventListener('pointermove', e => move(e.clientX - down.clientX, e.clientY - down.clientY, e), options);
  element.addEventListener('pointerup', () => finish(false), options);
  element.addEventListener('pointercancel', () => finish(true), options);
  onEscape(() => finish(true), listening.signal);
}

// perFrame returns a function that has work run once before the next paint.
export function perFrame(work) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      work();
    });
  };
}

let toastTimer;

export function toast(message, failed = false) {
  Object.assign($('toast'), {textContent: message, hidden: false, className: failed ? 'failed' : ''});
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $('toast').hidden = true, failed ? 8000 : 2000 + 50 * message.length);
}

export const complain = error => toast(error.message, true);

export const baseName = path => path?.split(/[\\/]/).at(-1);

export const plural = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
