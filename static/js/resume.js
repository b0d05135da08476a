// A link's key or payload follows the #. Take it out of the address at once, then post it.
function postHash() {
  const name = document.querySelector("[data-posts-hash]")?.dataset.postsHash;
  const value = location.hash.slice(1);
  if (!name || !value || value === "stage") return;
  history.replaceState(null, "", location.pathname);
  htmx.ajax("POST", location.pathname, { values: { [name]: value } });
}

postHash();
addEventListener("hashchange", postHash);
