// Every page works without this script. It keeps live pages fresh, and says when one is loading.
"use strict";
const main = document.getElementById("main");
const notice = document.getElementById("notice");
const live = document.getElementById("live");

// patch changes only what differs, so that focus, typing and open details survive.
// Ids keep one card from being turned into another.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE || old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const olds = [...old.childNodes], freshes = [...fresh.childNodes];
  freshes.forEach((child, i) => (olds[i] ? patch(olds[i], child) : old.append(child)));
  olds.slice(freshes.length).forEach((child) => child.remove());
}

let leaving = false;

async function refresh() {
  if (main.dataset.live && live?.control.checked && !document.hidden && !leaving) {
    try {
      const response = await fetch(location.href, { signal: AbortSignal.timeout(30000) });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      patch(main, page.getElementById("main"));
      document.title = page.title;
      if (!leaving) notice.textContent = "";
    } catch {
      if (!leaving) notice.textContent = "The console does not answer, so this page is out of date. Check that it is running.";
    }
  }
  schedule();
}

function schedule() {
  if (live) live.hidden = !main.dataset.live;
  setTimeout(refresh, 2000);
}
schedule();

function loading(words) {
  leaving = Boolean(words);
  notice.textContent = words;
}
addEventListener("submit", (event) => {
  const acts = event.target.method === "post";
  if (acts && leaving) return event.preventDefault(); // a second click
  loading(acts ? "Working. A large group takes a while, and goes on if you leave." : "Loading. If this lasts, check the database and the brokers.");
});
addEventListener("beforeunload", () => leaving || loading("Loading. If this lasts, check the database and the brokers."));
addEventListener("pageshow", () => loading(""));
globalThis.navigation?.addEventListener("navigateerror", () => loading("")); // the visitor stopped it

addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !search || event.target.matches("input, select")) return;
  event.preventDefault();
  search.select();
  search.focus();
});
