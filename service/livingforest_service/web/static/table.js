// Keeps the table up to date, and sends its forms without a reload. The page works without this.
"use strict";

const table = document.getElementById("table");
const RETRY_MS = 3000;
let waiting = null; // aborts the request that is held until the table changes
let busy = false;

// Make `old` like `fresh` in place, so that focus, typed text, picks and open sections survive.
function morph(old, fresh, isAnswer) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.isEqualNode(fresh) || (!isAnswer && old.hasAttribute("data-keep"))) return;
  const isUsers = (name) => name === "open" && !(isAnswer && (fresh.open || old.matches(".action")));
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (isUsers(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const isSame = (node) => node.nodeName === child.nodeName && node.id === child.id;
    let match = next;
    while (child.id && match && !isSame(match)) match = match.nextSibling;
    if (match && isSame(match)) {
      while (next !== match) next = drop(next);
      morph(match, child, isAnswer);
      next = match.nextSibling;
    } else {
      old.insertBefore(child, next);
    }
  }
  while (next) next = drop(next);
}

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

function show(page, isAnswer) {
  document.title = page.title;
  morph(table, page.getElementById("table"), isAnswer);
  addUpPicks();
}

function warn(text) {
  const line = document.getElementById("offline");
  if (text) line.textContent = text;
  line.hidden = false;
  line.scrollIntoView({ block: "nearest" });
}

function addUpPicks() {
  for (const output of table.querySelectorAll("output[data-budget]")) {
    const picks = [...output.form.querySelectorAll("[data-cost]:checked")];
    const total = picks.reduce((sum, pick) => sum + Number(pick.dataset.cost), 0);
    output.value = `${total} / ${output.dataset.budget}`;
    output.nextElementSibling.hidden = total <= Number(output.dataset.budget);
    output.parentElement.hidden = false;
  }
}

// A hidden tab holds no request, since a browser has only a few connections for each host.
async function follow() {
  waiting?.abort();
  const { signal } = (waiting = new AbortController());
  while (!signal.aborted && !busy && !document.hidden && table.dataset.version) {
    const url = new URL(location);
    url.searchParams.set("wait", table.dataset.version);
    try {
      const response = await fetch(url, { signal });
      const page = response.status === 204 ? null : await parse(response);
      if (signal.aborted) return;
      if (response.status === 200) show(page, false);
      if (response.ok) continue;
      if (response.status === 403 || response.status === 404) return warn(page.querySelector("h1")?.textContent);
    } catch {
      // The service is restarting, or the phone has lost its signal.
    }
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

// After a failure the form keeps its key, so sending it again plays it at most once.
async function visit(url, form, submitter) {
  if (busy) return;
  busy = true;
  waiting?.abort();
  table.setAttribute("aria-busy", "true");
  try {
    const body = form && new URLSearchParams(new FormData(form, submitter));
    const response = await fetch(url, form && { method: "POST", body });
    const page = await parse(response);
    const isElsewhere = !page.getElementById("table");
    if (isElsewhere && response.redirected) return location.assign(response.url);
    if (isElsewhere) return warn(page.querySelector("h1")?.textContent);
    show(page, true);
    if (response.ok) {
      form?.reset();
      addUpPicks();
      history.replaceState(null, "", response.url);
    }
    if (form && (form.id !== "say" || !response.ok)) lookAt(new URL(response.url).searchParams.get("guide"));
  } catch {
    warn();
  } finally {
    busy = false;
    table.removeAttribute("aria-busy");
    follow();
  }
}

function lookAt(guide) {
  if (!document.activeElement.checkVisibility?.() || document.activeElement === document.body) {
    document.getElementById("decision").focus({ preventScroll: true });
  }
  document.getElementById(guide ?? "headline")?.scrollIntoView({ block: "nearest" });
}

table.addEventListener("submit", (event) => {
  if (event.target.matches(".leads-away")) return;
  event.preventDefault();
  visit(event.target.getAttribute("action"), event.target, event.submitter);
});
table.addEventListener("click", (event) => {
  // The answer to a double click's first half can arrive before its second, which would draw another card.
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
  const step = event.target.closest("a[data-step]");
  if (step && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    visit(step.href);
  }
});
table.addEventListener("change", addUpPicks);
document.addEventListener("visibilitychange", follow);
addUpPicks();
follow();
