// Cells from the clipboard, as a spreadsheet puts them there.

import {plural} from './dom.js';

// parse reads lines of cells with tabs between them. A cell with a line break is in quotes.
function parse(text) {
  const rows = [[]], cell = /(?:"((?:[^"]|"")*[\t\n](?:[^"]|"")*)"(?=[\t\n]|$)|([^\t\n]*))([\t\n]|$)/y;
  const lines = text.replace(/\r\n?/g, '\n').replace(/\n$/, '');
  for (let end = '\t'; end;) {
    const [, quoted, plain, separator] = cell.exec(lines);
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if ((end = separator) === '\n') rows.push([]);
  }
  return rows;
}

// pastedCells lays a block of cells at the cursor, or gives one cell to all targets. It throws if the block doesn't fit.
export function pastedCells(text, grid, targets) {
  const rows = parse(text), width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const isOne = rows.length === 1 && width === 1;
  const top = targets.reduce((first, key) => Math.min(first, grid.placeOf(key)), grid.place), left = grid.cursor.column;
  if (top + rows.length > grid.keys.length || left + width > grid.columns.length) {
    throw new Error(`Nothing was pasted, since ${plural(rows.length, 'row')} of ${plural(width, 'column')} don’t fit from here.`);
  }
  if (isOne) return targets.map(key => ({key, column: grid.column, value: rows[0][0]}));
  return rows.flatMap((row, i) => row.map((value, j) => ({key: grid.keys[top + i], column: grid.columns[left + j], value})));
}
