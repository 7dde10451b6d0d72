// The page's copy of the level's tree, and what is selected in it.

export const model = {
  byId: new Map(),
  nodes: [], // in document order
  selection: new Set(), // of ids
  status: {},
  schema: {classes: [], templates: []},
  loading: true,
  loads: 0, // changes with each reload
};

const events = new EventTarget();

// Events: "tree" (its form), "rows" (some nodes' values), "selection", "status", "frame", "reveal", "theme",
// "reload", "visibility" (what is hidden or locked), "art" (an image or a layer's tiles have arrived),
// "step" (the page has heard from the game), "found" and "reasons" (of the search).
export const on = (type, listener) => events.addEventListener(type, e => listener(e.detail));
export const emit = (type, detail) => events.dispatchEvent(new CustomEvent(type, {detail}));

export function setStatus(status) {
  if (JSON.stringify(status) === JSON.stringify(model.status)) return;
  model.status = status;
  emit('status');
}

// isNamed is false for a name that is a UUID, as LDtk's are, which tells a person nothing.
export const isNamed = node => Boolean(node.name) && !/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(node.name);

export const labelOf = node => isNamed(node) ? node.name : `${node.class} ${node.name?.slice(0, 8) ?? ''}`.trim();

export const selected = () => [...model.selection].map(id => model.byId.get(id)).filter(node => node?.listed);

// topmost leaves out the nodes that are below another of them.
export function topmost(nodes) {
  const chosen = new Set(nodes);
  return nodes.filter(node => {
    for (let above = node.parent; above; above = above.parent) if (chosen.has(above)) return false;
    return true;
  });
}

// An id may be selected before its node has arrived.
export function select(ids) {
  model.selection = new Set(ids);
  emit('selection');
}

export function toggle(id) {
  const ids = new Set(model.selection);
  if (!ids.delete(id)) ids.add(id);
  select(ids);
}

let outline = {ids: [], parents: []};

// absorb takes in an answer to "sync".
export function absorb({tree, rows = [], more = false, loads}) {
  const reloaded = loads !== model.loads;
  model.loads = loads;
  let arrived = false;
  const changed = rows.map(row => {
    let node = model.byId.get(row.id);
    if (!node) {
      node = {id: row.id, parent: null, children: [], depth: 0, index: 0, open: null, listed: false};
      model.byId.set(row.id, node);
      arrived = true;
    }
    const {name = '', template = '', about = '', inPrefab = false, spawned = false, shape = null, art = null} = row;
    return Object.assign(node, {class: row.class, name, template, about, inPrefab, spawned, shape, art});
  });
  outline = tree ?? outline;
  if (model.loading && more) return;
  if (tree || arrived || model.loading) {
    model.loading = false;
    arrange();
  } else if (changed.length) {
    emit('rows', changed.filter(node => node.listed));
  }
  if (reloaded) emit('reload');
}

function arrange() {
  const old = model.byId;
  Object.assign(model, {byId: new Map(), nodes: []});
  outline.ids.forEach((id, i) => {
    const node = old.get(id), parent = model.byId.get(outline.parents[i]) ?? null;
    if (!node) return; // its row is still to come
    model.byId.set(id, node);
    node.listed = i === 0 || Boolean(parent?.listed);
    if (!node.listed) return;
    Object.assign(node, {parent, children: [], depth: parent ? parent.depth + 1 : 0, index: parent ? parent.children.length : 0});
    parent?.children.push(node);
    model.nodes.push(node);
  });
  const left = [...model.selection].filter(id => old.has(id) && !model.byId.has(id));
  emit('tree');
  if (left.length) select([...model.selection].filter(id => model.byId.has(id)));
}

// matcher tests that each word of a query is in a node's name, class, template or most telling value.
export function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return node => {
    const text = `${node.name}\n${node.class}\n${node.template}\n${node.about}`.toLowerCase();
    return words.every(word => text.includes(word));
  };
}

const classColors = new Map();

// colorOf is a node's own colour, or else one that stands for its class.
export function colorOf(node) {
  const given = node.art && (node.art.color ?? (node.parent?.art?.plane && node.parent.art.color));
  if (given && /^#[\da-f]{3,8}$/i.test(given)) return given;
  if (node.shape?.color) return node.shape.css ??= `rgb(${node.shape.color.map(c => Math.round(Math.min(c, 1) * 255)).join(' ')})`;
  if (!classColors.has(node.class)) {
    const hue = [...node.class].reduce((sum, c) => Math.imul(sum ^ c.codePointAt(0), 16777619) >>> 0, 2166136261) % 360;
    classColors.set(node.class, `hsl(${hue} 38% 58%)`);
  }
  return classColors.get(node.class);
}
