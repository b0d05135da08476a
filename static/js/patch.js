// Most of a page is drawings and figures, with no focus or state to keep. Patching those by position
// takes a third of the time of htmx's morph, which is left the rest.
const STATEFUL = "[id], [hx-get], [hx-post], input, select, textarea, details, button, a";

function patchAttributes(old, fresh) {
  const names = fresh.getAttributeNames();
  for (const name of names) {
    const value = fresh.getAttribute(name);
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of old.getAttributeNames()) if (!names.includes(name)) old.removeAttribute(name);
}

function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh.cloneNode(true));
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  patchAttributes(old, fresh);
  patchChildren(old, fresh);
}

function patchChildren(parent, freshParent) {
  let old = parent.firstChild;
  for (let fresh = freshParent.firstChild; fresh; fresh = fresh.nextSibling) {
    const next = old?.nextSibling;
    if (old) patch(old, fresh);
    else parent.append(fresh.cloneNode(true));
    old = next;
  }
  while (old) {
    const next = old.nextSibling;
    old.remove();
    old = next;
  }
}

htmx.registerExtension("patch", {
  htmx_before_morph_node(old, { newNode: fresh }) {
    if (old.isEqualNode(fresh)) return false;
    if (!old.querySelector(STATEFUL) && !fresh.querySelector(STATEFUL) && !old.matches("select, textarea")) patchChildren(old, fresh);
  },
});
