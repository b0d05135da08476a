// Makes a tree of elements like another with few changes. An id is looked for only among siblings.

const isOurs = (name) => htmx.config.morphIgnore.some((start) => name.startsWith(start));

function patchAttributes(old, fresh) {
  const names = fresh.getAttributeNames();
  for (const name of names) {
    const value = fresh.getAttribute(name);
    if (old.getAttribute(name) === value) continue;
    const isBeingTyped = name === "value" && old === document.activeElement && old.value !== old.defaultValue;
    old.setAttribute(name, value);
    if (name === "value" && !isBeingTyped) old.value = value;
  }
  for (const name of old.getAttributeNames()) if (!names.includes(name) && !isOurs(name)) old.removeAttribute(name);
}

/** The node, at `next` or after it, that is to become `fresh`. */
function matchFor(fresh, next) {
  if (fresh.id) while (next && next.id !== fresh.id) next = next.nextSibling;
  if (next?.nodeName !== fresh.nodeName || next.id !== fresh.id) return null;
  // A control that htmx has wired would go on sending requests after it had become a plain one.
  return next._htmx && !fresh.matches("[hx-get], [hx-post], :disabled") ? null : next;
}

/** Removes the siblings from `node` up to `stop`. */
function removeUpTo(node, stop) {
  while (node !== stop) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  patchAttributes(old, fresh);
  patchChildren(old, fresh);
}

/** A first child that is the comment `kept` stands for all that is there. */
export function patchChildren(old, fresh) {
  let [next, child] = [old.firstChild, fresh.firstChild];
  if (child?.nodeType === Node.COMMENT_NODE && child.data === "kept") return;
  while (child) {
    const [match, following] = [matchFor(child, next), child.nextSibling];
    if (match) {
      removeUpTo(next, match);
      patch(match, child);
      next = match.nextSibling;
    } else old.insertBefore(child, next);
    child = following;
  }
  removeUpTo(next, null);
}
