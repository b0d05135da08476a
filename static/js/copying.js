// Copy buttons. They use `execCommand`, because navigator.clipboard does not exist on plain http.
import { byId, on } from "./dom.js";
import { tell } from "./requests/requests.js";

function sayCopied(button, word) {
  if (button.dataset.jsLabel) return;
  button.dataset.jsLabel = button.textContent;
  button.textContent = word;
  setTimeout(() => {
    button.textContent = button.dataset.jsLabel;
    delete button.dataset.jsLabel;
  }, 1500);
}

on("click", "[data-copy]", (_, button) => {
  byId(button.dataset.copy).select();
  if (document.execCommand("copy")) sayCopied(button, button.dataset.copied);
});

/** Copies an export. A browser may refuse once the click is a moment old, and then the text is shown selected. */
export function copyExport(text, button) {
  const byHand = byId("copy-by-hand");
  // The dialog was closed meanwhile.
  if (!byHand) return;
  byHand.hidden = true;
  function fill(event) {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    sayCopied(button, byHand.dataset.copied);
    isCopied = true;
  }
  let isCopied = false;
  document.addEventListener("copy", fill);
  document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (isCopied) return;
  byHand.hidden = false;
  const field = Object.assign(byHand.querySelector("textarea"), { value: text });
  field.focus();
  field.select();
}

/** The text of the export at this address, or null once the user has been told that it failed. */
export async function exportAt(address) {
  // Asked in this way, a refusal comes as a message and not as a page.
  const response = await fetch(address, { headers: { "HX-Request-Type": "partial" } }).catch(() => null);
  if (response?.ok) return response.text();
  const reply = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  tell(reply.querySelector(".problem")?.textContent.trim() ?? byId("messages").dataset.failed);
  return null;
}

on("click", "[data-copy-of]", async (_, button) => {
  const text = await exportAt(button.dataset.copyOf);
  if (text !== null) copyExport(text, button);
});
