// htmx would search all that it swaps in and attach listeners to every link. Instead each is wired when it is used.
const [USED, EAGER] = ["[hx-get], [hx-post]", "[hx-trigger*=load], #live"];
let isWanted = false;

function wire(element) {
  isWanted = true;
  htmx.process(element);
  isWanted = false;
}

document.addEventListener("htmx:before:process", (event) => {
  if (isWanted) return;
  event.preventDefault();
  if (event.target.matches(EAGER)) wire(event.target);
  event.target.querySelectorAll(EAGER).forEach(wire);
});

// A listener that is added while the event is on its way down still hears it.
for (const type of ["click", "submit", "change", "input"]) {
  addEventListener(type, (event) => event.composedPath().filter((step) => step.matches?.(USED) && !step._htmx?.initialized).forEach(wire), { capture: true });
}
