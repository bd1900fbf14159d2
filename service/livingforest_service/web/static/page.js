// What only the browser knows or can do: its time zone, sharing a link, and keeping what is typed. The pages work without this.
"use strict";

document.documentElement.classList.add("has-script");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `zone=${ownZone}; path=/; max-age=31536000; samesite=lax`;
history.replaceState(null, ""); // so that Back or a reload does not ask to send a refused form again

// In the capturing phase, so before table.js reads the form.
document.addEventListener("submit", (event) => {
  for (const field of event.target.querySelectorAll("[data-own-zone]")) field.value = ownZone;
}, true);

const zoneOffer = document.getElementById("own-zone");
if (zoneOffer) {
  const zones = zoneOffer.form.elements.time_zone;
  zoneOffer.querySelector("b").textContent = ownZone;
  zoneOffer.hidden = zones.value === ownZone || ![...zones.options].some((zone) => zone.value === ownZone);
  zoneOffer.addEventListener("click", () => {
    zones.value = ownZone;
    zoneOffer.form.requestSubmit(zoneOffer.form.elements.do);
  });
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-share]");
  if (!button) return;
  const field = document.getElementById(button.dataset.share);
  if (navigator.share) return navigator.share({ url: field.value }).catch(() => {}); // dismissed
  field.select();
  // The Clipboard API is missing from a page served without TLS.
  if (document.execCommand("copy")) button.firstElementChild.textContent = button.dataset.done;
});

// What is typed or picked outlasts a change of language, and at a table also a reload.
const FIELDS = "input:not([type=hidden], [readonly]), textarea, select, details";
const stateOf = (field) => field.open ?? (field.matches("[type=checkbox], [type=radio]") ? field.checked : field.value);

function eachField(visit) {
  const counts = {};
  for (const field of document.querySelectorAll(FIELDS)) {
    const name = `${field.closest("[data-for]")?.dataset.for} ${field.id || `${field.form?.id} ${field.name}`}`;
    visit(field, `${name} ${(counts[name] = (counts[name] ?? 0) + 1)}`);
  }
}

function keepFields() {
  const kept = {};
  eachField((field, name) => {
    if (field.value !== field.defaultValue || field.checked !== field.defaultChecked || field.open) kept[name] = stateOf(field);
  });
  sessionStorage.setItem(location.pathname, JSON.stringify(kept));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[hreflang]");
  if (!link) return;
  const url = new URL(location);
  url.searchParams.set("lang", link.hreflang);
  link.href = url;
  keepFields();
});
if (document.getElementById("table")) addEventListener("pagehide", keepFields);

const kept = JSON.parse(sessionStorage.getItem(location.pathname)) ?? {};
sessionStorage.removeItem(location.pathname);
eachField((field, name) => {
  if (name in kept) field[field.matches("details") ? "open" : typeof kept[name] === "boolean" ? "checked" : "value"] = kept[name];
});
