// Makes an element's content match our server's markup, with few changes. An id is looked for only among siblings.
// The browser's own parser would build every element again, which takes longer than all the rest. So the markup is
// read here. It must close each tag but those in VOID, and write attributes as ` name="value"`, with `>` escaped.

const TAG = /^<([\w-]+)(?:[^>]*? id="([^"]*)")?/;
const ATTRIBUTE = / ([\w:-]+)(?:="([^"]*)")?/g;
const CONTROL = / (hx-get=|hx-post=|disabled[ >])/;
const VOID = new Set(["br", "col", "img", "input"]);
const NAMESPACES = { svg: "http://www.w3.org/2000/svg", math: "http://www.w3.org/1998/Math/MathML" };

// The markup that each element was last drawn from. It is forgotten if htmx, or a translator, changes the content.
let sources = new WeakMap();
const watcher = new MutationObserver(() => (sources = new WeakMap()));
let markup, place;

const characters = {};
const characterOf = (entity) => (characters[entity] ??= new DOMParser().parseFromString(entity, "text/html").body.textContent);
const decode = (text) => (text.includes("&") ? text.replace(/&#?\w+;/g, characterOf) : text);
const isOurs = (name) => htmx.config.morphIgnore.some((start) => name.startsWith(start));
const readUpTo = (end) => markup.slice(place, (place = end < 0 ? markup.length : end));

function patchAttributes(element, tag) {
  const names = [];
  for (let found; (found = ATTRIBUTE.exec(tag)); ) {
    const name = found[1];
    const value = decode(found[2] ?? "");
    names.push(name);
    if (element.getAttribute(name) === value) continue;
    const isBeingTyped = name === "value" && element === document.activeElement && element.value !== element.defaultValue;
    element.setAttribute(name, value);
    if (name === "value" && !isBeingTyped) element.value = value;
  }
  for (const name of element.getAttributeNames()) if (!names.includes(name) && !isOurs(name)) element.removeAttribute(name);
}

/** Removes the siblings from `node` up to `stop`. */
function removeUpTo(node, stop) {
  while (node !== stop) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

/** The element, at `next` or after it, that the tag is to describe. */
function matchFor(tag, name, id, next) {
  if (id) while (next && next.id !== id) next = next.nextSibling;
  if (next?.localName !== name || next.id !== id) return null;
  // A control that htmx has wired would go on sending requests after it had become a plain one.
  return next._htmx && !CONTROL.test(tag) ? null : next;
}

// Each of these two draws what stands at `place`, as the node `next` or before it, and gives the node that follows.
function patchText(parent, next) {
  const text = decode(readUpTo(markup.indexOf("<", place)));
  if (next?.nodeType !== Node.TEXT_NODE) return parent.insertBefore(new Text(text), next).nextSibling;
  if (next.data !== text) next.data = text;
  return next.nextSibling;
}

function patchElement(parent, next) {
  const start = place;
  const source = sources.get(next);
  if (source && markup.slice(start, start + source.length) === source) return (place += source.length), next.nextSibling;
  const tag = readUpTo(markup.indexOf(">", place) + 1);
  const found = TAG.exec(tag);
  const match = matchFor(tag, found[1], found[2] ?? "", next);
  const element = match ?? document.createElementNS(NAMESPACES[found[1]] ?? parent.namespaceURI, found[1]);
  if (!sources.get(element)?.startsWith(tag)) patchAttributes(element, tag);
  if (tag.endsWith("/>") || VOID.has(found[1])) removeUpTo(element.firstChild, null);
  else patchChildren(element);
  sources.set(element, markup.slice(start, place));
  if (match) removeUpTo(next, match);
  else parent.insertBefore(element, next);
  return element.nextSibling;
}

function patchChildren(parent) {
  let next = parent.firstChild;
  while (place < markup.length) {
    if (markup[place] !== "<") next = patchText(parent, next);
    else if (markup[place + 1] === "/") {
      place = markup.indexOf(">", place) + 1;
      break;
    } else if (markup[place + 1] !== "!") next = patchElement(parent, next);
    else if (readUpTo(markup.indexOf(">", place) + 1) === "<!--kept-->") next = null;
    else if (next?.nodeType === Node.COMMENT_NODE) next = next.nextSibling;
  }
  removeUpTo(next, null);
}

/** The comment `kept` stands for all that is there. */
export function patch(element, content) {
  if (watcher.takeRecords().length) sources = new WeakMap();
  watcher.disconnect();
  [markup, place] = [content, 0];
  patchChildren(element);
  for (const id of ["bar", "stage"]) watcher.observe(document.getElementById(id), { subtree: true, childList: true, characterData: true });
}
