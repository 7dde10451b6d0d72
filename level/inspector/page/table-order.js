// The order of a table's rows, which holds still while their values change.

// heldOrder keeps the shown rows where they are, though they no longer sort there or fit the
// query. One that is new goes after the row that it follows in the fresh order.
export function heldOrder(shown, fresh, exists) {
  const wasShown = new Set(shown), isFresh = new Set(fresh), followers = new Map([[undefined, []]]);
  let last;
  for (const key of fresh) {
    if (wasShown.has(key)) last = key;
    else if (followers.has(last)) followers.get(last).push(key);
    else followers.set(last, [key]);
  }
  const kept = shown.filter(key => isFresh.has(key) || exists(key));
  return followers.get(undefined).concat(kept.flatMap(key => [key].concat(followers.get(key) ?? [])));
}

export const isSameOrder = (a, b) => a.length === b.length && a.every((key, i) => key === b[i]);
