// Starts the shell if this browser can run it. Written in old JavaScript, so that any browser can say if it cannot.

/** The best of our languages: the one last used here, or else the browser's. */
function shellLanguage() {
  var wanted = [].slice.call(navigator.languages || [navigator.language]);
  try {
    wanted.unshift(localStorage.getItem("wakagi language") || "");
  } catch (forbidden) {}
  for (var index = 0; index < wanted.length; index++) {
    var code = wanted[index].split("-")[0];
    if (document.querySelector('#notices > [lang="' + code + '"]')) return code;
  }
  return document.querySelector("#notices > [lang]").lang;
}

/** Shows the named notice, and no other. */
function showNotice(name) {
  var language = shellLanguage();
  [].forEach.call(document.querySelectorAll("[data-notice]"), function (notice) {
    notice.parentNode.hidden = notice.parentNode.lang !== language;
    notice.hidden = notice.getAttribute("data-notice") !== name;
  });
}

if (window.isSecureContext === false || location.protocol === "file:") showNotice("insecure");
else if (!window.WebAssembly || !window.TransformStream || !navigator.locks) showNotice("old");
else {
  var shell = document.createElement("script");
  shell.type = "module";
  shell.src = document.body.getAttribute("data-shell");
  shell.onerror = showNotice.bind(null, "unreachable");
  document.head.appendChild(shell);
}
