// Keeps the shell's address and title the same as the frame's, so that reload, Back and bookmarks work.
// The frame's /s/abc is the shell's #/s/abc, and its /open#xyz is #/open/xyz.
export const FOLDER = new URL(".", location.href).href;
export const APP = `${FOLDER}app/`;
export const frame = document.getElementById("app");

const shown = () => frame.contentWindow.location.href;
export const isAtHome = () => shown() === APP;

function wanted() {
  const { href } = new URL(APP + location.hash.replace(/^#\/?/, "").replace(/^open\//, "open#"));
  return href.startsWith(APP) ? href : APP;
}

function copyAddress() {
  if (!shown().startsWith(APP)) return;
  const route = shown().slice(APP.length).replace(/^open#/, "open/");
  history.replaceState(null, "", route ? `#/${route}` : location.pathname + location.search);
  document.title = frame.contentDocument.title;
}

function watchPage() {
  const page = frame.contentWindow;
  if (!frame.contentDocument || !shown().startsWith(APP)) return;
  copyAddress();
  for (const type of ["popstate", "hashchange", "htmx:after:history:update", "htmx:after:swap"]) page.addEventListener(type, copyAddress);
  // Such a link would go round the service worker. The reply says that it is a download anyway.
  page.addEventListener("click", ({ target }) => target.closest(`a[download]:not([href^="blob:"])`)?.removeAttribute("download"));
  document.body.dataset.drawn = "";
  document.documentElement.lang = page.document.documentElement.lang;
  page.focus();
  localStorage.setItem("wakagi language", document.documentElement.lang);
}

export function followAddress() {
  const show = () => shown() === wanted() || frame.contentWindow.location.replace(wanted());
  frame.addEventListener("load", watchPage);
  addEventListener("hashchange", show);
  show();
}
