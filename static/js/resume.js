// A resume link's key follows the #. Take it out of the address at once, then hand it to the server.
import { byId } from "./dom.js";

function resume() {
  const key = location.hash.slice(1);
  if (!byId("resume") || !key || key === "stage") return;
  history.replaceState(null, "", location.pathname);
  htmx.ajax("POST", location.pathname, { values: { key } });
}

resume();
addEventListener("hashchange", resume);
