// Shows a unified diff, with what differs inside a line marked.

import {h} from './dom.js';

const mostLines = 2000, mostContext = 160;

const head = text => text.length > mostContext ? `${text.slice(0, mostContext)}…` : text;
const tail = text => text.length > mostContext ? `…${text.slice(-mostContext)}` : text;

function marked(line, other) {
  let start = 1, end = 0;
  while (start < line.length && line[start] === other[start]) start++;
  while (end < Math.min(line.length, other.length) - start && line.at(-1 - end) === other.at(-1 - end)) end++;
  const inWord = i => /[\w.]/.test(line[i] ?? '');
  while (start > 1 && inWord(start - 1)) start--;
  while (end > 0 && inWord(line.length - end)) end--;
  return [line[0], tail(line.slice(1, start)), h('mark', {}, line.slice(start, line.length - end)), head(line.slice(line.length - end))];
}

export function diffLines(diff) {
  const all = diff.split(/\r?\n/).slice(2, -1), lines = all.slice(0, mostLines), partners = new Map();
  for (let i = 0; i < lines.length;) {
    const run = sign => {
      const start = i;
      while (lines[i]?.[0] === sign) i++;
      return i - start;
    };
    const start = i, removed = run('-'), added = run('+');
    for (let n = start; removed === added && n < start + removed; n++) partners.set(n, n + removed).set(n + removed, n);
    if (i === start) i++;
  }
  const elements = lines.map((line, i) => {
    const kind = {'+': 'added', '-': 'removed', '@': 'hunk'}[line[0]];
    return h('div', {class: kind}, partners.has(i) ? marked(line, lines[partners.get(i)]) : kind ? line : head(line));
  });
  if (all.length > mostLines) elements.push(h('div', {class: 'hunk'}, `… and ${all.length - mostLines} more lines`));
  return elements;
}
