// Menus, the dialog and messages.
import { byId, on } from "./dom.js";
import { tell } from "./requests/requests.js";

const openMenus = () => [...document.querySelectorAll(".menu[open]")];

/** Fixed rather than absolute, so that no scrolling panel clips it. */
function place(menu) {
  const sheet = menu.querySelector(".sheet");
  const button = menu.querySelector("summary").getBoundingClientRect();
  const below = innerHeight - button.bottom - 12;
  const upward = below < Math.min(sheet.scrollHeight, button.top - 12);
  sheet.style.maxHeight = `${upward ? button.top - 12 : below}px`;
  sheet.style.top = `${upward ? button.top - 4 - sheet.offsetHeight : button.bottom + 4}px`;
  sheet.style.left = `${Math.max(8, Math.min(button.right, innerWidth - 8) - sheet.offsetWidth)}px`;
}

on("toggle", ".menu[open]", (_, menu) => place(menu), { capture: true });
for (const type of ["scroll", "resize"]) addEventListener(type, () => openMenus().forEach(place), { capture: true });

document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) {
    const chosen = menu.matches("[data-closes]") && target.closest(".sheet :is(button, a)");
    if (!menu.contains(target)) menu.open = false;
    else if (chosen) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  }
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  byId("messages").replaceChildren();
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

document.addEventListener("htmx:after:settle", ({ target }) => {
  if (target.id !== "dialog" || target.open) return;
  target.showModal();
  target.scrollTop = 0;
});

// Nothing outside a modal dialog can be read, so a message moves into it.
new MutationObserver(() => {
  const problem = byId("messages").querySelector(".problem");
  if (!problem || !byId("dialog").open) return;
  byId("dialog-problem")?.remove();
  const notice = { id: "dialog-problem", className: "notice problem", role: "alert", textContent: problem.textContent };
  byId("dialog").firstElementChild.after(Object.assign(document.createElement("p"), notice));
  problem.remove();
}).observe(byId("messages"), { childList: true });

on("click", "dialog", ({ target, clientX, clientY }, dialog) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const outside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (target.closest("[data-close]") || (target === dialog && outside)) dialog.close();
});
// A private link must not linger in a closed dialog.
on("close", "dialog", (_, dialog) => dialog.open || dialog.replaceChildren(), { capture: true });

on("click", "[data-dismiss]", () => byId("messages").replaceChildren());

// A term's title is its meaning, which fingers and keyboards cannot hover to see.
for (const type of ["click", "keydown"]) {
  on(type, ".term", (event, term) => {
    if (type === "keydown" && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    tell(term.title, "toast");
  });
}
