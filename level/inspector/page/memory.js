// What the page keeps through a reload. A browser may refuse to keep anything.

function read(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(`propbag ${key}`)) ?? {};
  } catch {
    return {};
  }
}

function store(storage, key, value) {
  try {
    window[storage].setItem(`propbag ${key}`, JSON.stringify(value));
  } catch {
    // The page works without.
  }
}

export const recall = key => read('localStorage', key);
export const remember = (key, value) => store('localStorage', key, value);

// These keep a value for one tab, as it goes from file to file.
export const recallInTab = key => read('sessionStorage', key);
export const rememberInTab = (key, value) => store('sessionStorage', key, value);
