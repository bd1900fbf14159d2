// A tap plays what its player saw under it, or else says why it played nothing.
"use strict";

const table = document.getElementById("table");
const toast = document.getElementById("toast");
const GUARDED = "#turn :is(button, .button):not(:disabled), #more button";
const ARRIVING_MS = 600; // less than it takes to read a new button and aim at it
const UNDER_FINGER_MS = 1500; // for one that comes where another was just tapped
const DOUBLE_TAP_MS = 300;
const TOAST_MS = 6000;
let lastTap = { button: null, at: 0 };
let finger = { x: -1, y: -1, on: null };
let toastTimer = null;
let isMoveOnItsWay = false;

function tell(text, duration = TOAST_MS) {
  toast.textContent = text;
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(tell, duration, "");
}

const guarded = () => [...table.querySelectorAll(GUARDED)];
const isArriving = (button) => button.getAnimations().length > 0;

function looks(button) {
  const { x, y } = button.getBoundingClientRect();
  return `${button.textContent} ${Math.round(x / 8)} ${Math.round(y / 8)}`;
}

function markWhatMustWait() {
  for (const button of guarded()) {
    if (isMoveOnItsWay || isArriving(button)) button.setAttribute("aria-disabled", "true");
    else button.removeAttribute("aria-disabled");
  }
}

function isUnderFinger(button) {
  const { left, right, top, bottom } = button.getBoundingClientRect();
  const isNear = finger.x > left - 12 && finger.x < right + 12 && finger.y > top - 12 && finger.y < bottom + 12;
  return isNear && !button.contains(finger.on);
}

function arrive(buttons) {
  for (const button of buttons) {
    const duration = isUnderFinger(button) ? UNDER_FINGER_MS : ARRIVING_MS;
    button.animate({ opacity: [0.35, 1] }, duration).onfinish = markWhatMustWait;
  }
  markWhatMustWait();
}

// Buttons that `change` adds, moves or rewords fade in, and take no tap until they have.
function guarding(change) {
  const before = new Map(guarded().map((button) => [button, looks(button)]));
  change();
  arrive(guarded().filter((button) => before.get(button) !== looks(button)));
}

function whyNot(button, event) {
  const isSecond = button === lastTap.button && (event.detail > 1 || event.timeStamp - lastTap.at < DOUBLE_TAP_MS);
  if (isSecond) return toast.dataset.double;
  if (isMoveOnItsWay) return toast.dataset.busy;
  return isArriving(button) ? toast.dataset.changed : "";
}

// In the capturing phase, so before a form is sent or a link followed.
table.addEventListener("click", (event) => {
  const button = event.target.closest(GUARDED);
  finger = { x: event.clientX, y: event.clientY, on: button };
  if (!button) return tell(explanation(event.target));
  const refusal = whyNot(button, event);
  tell(refusal);
  if (refusal) event.preventDefault();
  else lastTap = { button, at: event.timeStamp };
}, true);

// Opening an action puts its "Play it now" where other buttons were, and closing it puts them back.
table.addEventListener("click", (event) => {
  const action = event.target.closest(".action > summary")?.parentElement;
  if (!action) return;
  event.preventDefault();
  guarding(() => (action.open = !action.open));
});

// A finger cannot hover, so a tap shows a piece's title.
function explanation(target) {
  if (target.closest("label, summary, a, button")) return "";
  return target.closest("[title]")?.title ?? target.closest("g:has(> title)")?.firstElementChild.textContent ?? "";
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

table.addEventListener("change", addUpPicks);
addUpPicks();
arrive(guarded());
