// Leaving this computer empties every tab of this browser, hidden ones too, and the browser's storage.
import { byId, on } from "./dom.js";
import { forgetAllEdits } from "./sheet/edits.js";
import { pageAddress } from "./requests/queue.js";

const otherTabs = new BroadcastChannel("leave");

function forget() {
  forgetAllEdits();
  byId("dialog").close();
  byId("dialog").replaceChildren();
  for (const link of document.querySelectorAll(".handover")) link.remove();
}

on("submit", "form[action$='/leave']", () => {
  forget();
  otherTabs.postMessage("leaving");
  // Only once the server has answered would a fresh page show what the next person may see.
  addEventListener("pagehide", () => otherTabs.postMessage("left"));
});

otherTabs.addEventListener("message", ({ data }) => {
  forget();
  if (data === "left") location.replace(pageAddress());
});
