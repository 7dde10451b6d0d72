// What the page keeps through a reload. A browser may refuse to keep anything.

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`propbag ${key}`)) ?? {};
  } catch {
    return {};
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`propbag ${key}`, JSON.stringify(value));
  } catch {
    // The page works without.
  }
}
