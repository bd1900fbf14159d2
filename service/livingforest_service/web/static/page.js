// What only the browser knows or can do: its time zone, and sharing a link. The pages work without this.
"use strict";

document.documentElement.classList.add("has-script");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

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
