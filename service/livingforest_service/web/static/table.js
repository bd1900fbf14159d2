// Keeps the table up to date, and sends its forms without a reload. The page works without this.
//
// All that a player sends joins one queue, and is sent again unchanged until it is answered. A form's key makes a
// repeat count once, and its position keeps a late move off a table that its player has not seen.
"use strict";

const ANSWER_MS = 10_000;
const HELD_MS = 25_000 + ANSWER_MS;
const RETRY_MS = 3000;
const GLANCE_MS = 2000;
const LEAST_HELD_MS = 1000; // a service that is stopping holds no request
const offline = document.getElementById("offline");
const outbox = [];
let shownQuery = location.search;
let following = null; // aborts the request that is held until the table changes
let retryNow = () => {};

// The answer with its page, or null if there is none in time.
async function ask(url, patience, { stop = new AbortController(), ...options } = {}) {
  const timer = setTimeout(() => stop.abort(), patience);
  try {
    const response = await fetch(url, { ...options, signal: stop.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return [502, 503, 504].includes(response.status) ? null : { response, page, table: page.getElementById("table") };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

function outOfTouch(text) {
  offline.textContent = text;
  offline.hidden = false;
  return new Promise((resume) => setTimeout((retryNow = resume), RETRY_MS));
}

function show(answer, isAnswered) {
  if (!answer.table) return;
  document.title = answer.page.title;
  if (outbox.length) answer.table.setAttribute("aria-busy", "true");
  guarding(() => morph(table, answer.table, isAnswered));
  addUpPicks();
  noteChatRead();
}

function stopFollowing() {
  following?.abort();
  following = null;
}

// A hidden tab holds no request, since a browser has only a few connections for each host.
async function follow(isInDoubt) {
  stopFollowing();
  let stop = (following = new AbortController());
  while (!outbox.length && !document.hidden) {
    const url = new URL(location);
    url.searchParams.set("wait", isInDoubt ? "" : table.dataset.version);
    const leastHeld = new Promise((resume) => setTimeout(resume, LEAST_HELD_MS));
    const answer = await ask(url, isInDoubt ? ANSWER_MS : HELD_MS, { stop });
    if (following !== stop) return;
    if ([403, 404].includes(answer?.response.status)) return location.reload(); // to the page that says how to get back in
    isInDoubt = !answer?.response.ok;
    if (isInDoubt) await outOfTouch(offline.dataset.lost);
    else offline.hidden = true;
    if (answer?.response.status === 204) await leastHeld;
    if (following !== stop) return;
    if (answer) show(answer, () => false);
    stop = following = new AbortController();
  }
}

// An errand has a `request`, which gives its address and any body, and is `done` with the table that answers it.
async function send(errand) {
  if (outbox.push(errand) > 1) return retryNow();
  stopFollowing();
  while (outbox.length) {
    table.setAttribute("aria-busy", "true");
    await deliver(outbox[0]);
    outbox.shift();
  }
  table.removeAttribute("aria-busy");
  follow();
}

async function deliver({ request, done, isMove }) {
  const [url, body] = request();
  let answer;
  while (!(answer = await ask(url, ANSWER_MS, body && { method: "POST", body }))) {
    await outOfTouch(body ? offline.dataset.unsent : offline.dataset.lost);
  }
  offline.hidden = true;
  if (isMove) isMoveOnItsWay = false;
  tell(toast.textContent, GLANCE_MS); // it lies over the news that this brings
  const { response, page } = answer;
  if (new URL(response.url).pathname !== location.pathname) return location.assign(response.url);
  done(answer);
  if (!answer.table) tell(page.querySelector("h1")?.textContent ?? offline.dataset.lost);
  markWhatMustWait();
}

// A preview has a place in the browser's history, so that Back leads out of it and not out of the game.
function arriveAt(address, part) {
  const query = new URL(address).searchParams;
  const isNewPreview = query.has("try") && query.get("try") !== new URLSearchParams(shownQuery).get("try");
  const entry = location.hash;
  if (part) showPart(part);
  shownQuery = new URL(address).search;
  history[isNewPreview && entry === location.hash ? "pushState" : "replaceState"](null, "", address + location.hash);
}

function sendMove(form, submitter) {
  const request = [form.getAttribute("action"), new URLSearchParams(new FormData(form, submitter))];
  const typed = form.elements.typed?.value;
  isMoveOnItsWay = true;
  markWhatMustWait();
  send({
    isMove: true,
    request: () => request,
    done(answer) {
      const guide = new URL(answer.response.url).searchParams.get("guide");
      if (answer.response.ok) arriveAt(answer.response.url, guide ? `guide-${guide}` : "turn");
      if (answer.response.ok && !form.closest("[data-for]") && form.elements.typed?.value === typed) form.reset();
      show(answer, () => true);
      document.getElementById("above").scrollTop = 0;
      table.querySelector("[data-keep] p")?.scrollIntoView({ block: "nearest" });
      if (!document.activeElement.offsetParent) document.getElementById("turn").focus({ preventScroll: true });
    },
  });
}

// A line waits above the box until it is answered. It is kept with its key, so that after a reload it is sent once.
const UNSENT = `unsent ${location.pathname}`;
const unsent = () => JSON.parse(sessionStorage.getItem(UNSENT)) ?? [];

function keepUnsent(lines) {
  sessionStorage.setItem(UNSENT, JSON.stringify(lines));
  document.getElementById("unsent")?.replaceChildren(...lines.map((line) => `${line.say}\n`));
}

function sayLine(form) {
  const line = Object.fromEntries(new FormData(form));
  line.key += Date.now().toString(36);
  form.elements.say.value = "";
  keepUnsent([...unsent(), line]);
  sendChat(line);
}

function sendChat(line) {
  const form = document.getElementById("say");
  send({
    request: () => [form.getAttribute("action"), new URLSearchParams(line)],
    done(answer) {
      const box = form.elements.say;
      box.value = answer.response.ok ? box.value : `${line.say} ${box.value}`.trim();
      show(answer, (node) => node.closest("#talk"));
      keepUnsent(unsent().filter((each) => each.key !== line.key));
    },
  });
}

// The link is read when its turn comes, so that quick taps on "Next" each take a step.
function followInPlace(link) {
  send({
    request: () => [link.href],
    done(answer) {
      if (answer.response.ok) arriveAt(answer.response.url);
      show(answer, () => true);
    },
  });
}

table.addEventListener("submit", (event) => {
  if (event.target.matches(".leads-away")) return stopFollowing();
  event.preventDefault();
  if (event.target.id === "say") sayLine(event.target);
  else sendMove(event.target, event.submitter);
});
table.addEventListener("click", (event) => {
  if (!offline.hidden) retryNow();
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  followInPlace(link);
});
addEventListener("popstate", () => {
  if (location.search === shownQuery) return;
  shownQuery = location.search;
  send({ request: () => [location.href], done: (answer) => show(answer, () => true) });
});
addEventListener("online", () => retryNow());
addEventListener("offline", () => follow(true));
document.addEventListener("visibilitychange", () => follow(true));
keepUnsent(unsent());
unsent().forEach(sendChat);
follow();
