// Every page works without this script. It keeps live pages fresh, and says when one is loading.
"use strict";
const main = document.getElementById("main");
const notice = document.getElementById("notice");
const live = document.getElementById("live");

// patch changes only what differs, so that focus, typing and open details survive.
// A child with an id is matched by that, so that a card that comes or goes does not disturb its neighbours.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  for (const name of old.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const unmatched = [...old.childNodes];
  const pairs = [...fresh.childNodes].map((child) => {
    const at = unmatched.findIndex((candidate) => candidate.nodeName === child.nodeName && idOf(candidate) === idOf(child));
    return [at < 0 ? null : unmatched.splice(at, 1)[0], child];
  });
  unmatched.forEach((child) => child.remove());
  let next = old.firstChild;
  for (const [kept, child] of pairs) {
    // What is out of place moves, unless it has the focus, which moving would take away.
    if (kept?.contains(document.activeElement)) next = kept;
    if (kept && kept === next) next = next.nextSibling;
    else old.insertBefore(kept ?? child, next);
    if (kept) patch(kept, child);
  }
}

// idOf reads the attribute, since a form's field called "id" hides the property.
function idOf(node) {
  return node.getAttribute?.("id") ?? null;
}

// What is typed for an action is kept until an action succeeds, so it outlasts a reload, a refusal and signing in again.
const draftName = (field) => `draft ${location.pathname} ${new URLSearchParams(location.search).get("id")} ${idOf(field.form)} ${field.name}`;
function restoreDrafts() {
  for (const field of document.querySelectorAll("[data-draft]")) {
    if (field.matches("[data-fresh]")) sessionStorage.removeItem(draftName(field));
    const draft = sessionStorage.getItem(draftName(field));
    if (draft !== null && field.value !== draft) field.value = draft;
  }
}
addEventListener("input", ({ target }) => target.matches("[data-draft]") && sessionStorage.setItem(draftName(target), target.value));
if (document.getElementById("said")) Object.keys(sessionStorage).filter((name) => name.startsWith("draft ")).forEach((name) => sessionStorage.removeItem(name));
restoreDrafts();

let leaving = false;

// refreshed returns what to tell the visitor, if anything.
async function refreshed() {
  const response = await fetch(location.href, { headers: { "Rondo-Refresh": "yes" }, signal: AbortSignal.timeout(30000) });
  if (response.status === 401) return "You are no longer signed in, so this page is out of date. Load it again to sign in.";
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  patch(main, page.getElementById("main"));
  restoreDrafts();
  document.title = page.title;
  return "";
}

async function refresh() {
  if (main.dataset.live && live?.control.checked && !document.hidden && !leaving) {
    const words = await refreshed().catch(() => "The console does not answer, so this page is out of date. Check that it is running.");
    if (!leaving) notice.textContent = words;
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
  const acts = (event.submitter?.formMethod || event.target.method) === "post";
  if (acts && leaving) return event.preventDefault(); // a second click
  loading(acts ? "Working. A large group takes a while, and goes on if you leave." : "Loading. If this lasts, check the database and the brokers.");
});
addEventListener("beforeunload", () => leaving || loading("Loading. If this lasts, check the database and the brokers."));
addEventListener("pageshow", () => loading(""));
globalThis.navigation?.addEventListener("navigateerror", () => loading("")); // the visitor stopped it

addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !search || event.target.matches("input, select, textarea")) return;
  event.preventDefault();
  search.select();
  search.focus();
});
