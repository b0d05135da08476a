// The home page's one place to paste, drop or choose a file.
import { byId, on, submit, whenDrawn } from "./dom.js";
import { tell } from "./requests/requests.js";

const form = byId("upload");

if (form) {
  // The button reads the text, if there is any. Otherwise a chosen file stays, for a try with other options.
  const dropFile = () => byId("text").value.trim() && (byId("file").value = "");
  on("click", "#upload button", dropFile, { capture: true });
  on("input", "#text", dropFile);
  on("change", "#file", (_, input) => input.files.length && submit(form));
  // Choosing the same file again, once it is mended, is then a change too.
  on("click", "#file", (_, input) => (input.value = ""));

  // A browser shows no reply to an upload that the server cuts short, so say it here.
  document.addEventListener("htmx:config:request", (event) => {
    if (event.target !== form) return;
    const { body } = event.detail.ctx.request;
    const file = byId("file").files[0];
    if (file) body.delete("text");
    if ((file ?? new Blob([byId("text").value])).size <= form.dataset.mostBytes) return;
    event.preventDefault();
    tell(form.dataset.tooLarge);
  });

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      form.toggleAttribute("data-js-dropping", type === "dragover");
      if (type !== "drop" || !event.dataTransfer.files.length) return;
      const first = new DataTransfer();
      first.items.add(event.dataTransfer.files[0]);
      byId("file").files = first.files;
      submit(form);
    });
  }

  whenDrawn(() => {
    const hint = document.querySelector("[data-opens]");
    if (hint) byId(hint.dataset.opens).open = true;
  });
}
