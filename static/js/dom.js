export const byId = (id) => document.getElementById(id);

/** Listens on the document, so that it outlives every swap. */
export function on(type, selector, handler, options) {
  document.addEventListener(
    type,
    (event) => {
      const element = event.target.closest?.(selector);
      if (element) handler(event, element);
    },
    options,
  );
}

/** Runs now and after each swap, with the request's context if there was one. */
export function whenDrawn(handler) {
  document.addEventListener("htmx:after:swap", (event) => handler(event.detail.ctx));
  handler();
}

/** Has htmx send the form. Safari 15 has no `requestSubmit`. */
export const submit = (form) => htmx.trigger(form, "submit");

/** Safari ends a composition just before the Enter that confirms it, and marks that key with 229. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;
