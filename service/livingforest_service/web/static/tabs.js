// The style sheet shows the part that the address's fragment names. This keeps the mark on new chat.
"use strict";

function showPart(part) {
  const shown = document.querySelector(":target");
  if (shown?.id !== part && (shown || part !== "turn")) guarding(() => (location.hash = part));
}

function noteChatRead() {
  const mark = document.getElementById("unread");
  if (!mark) return; // a season's onlookers get no chat
  const isInSight = !document.hidden && document.getElementById("chat").offsetParent !== null;
  const stored = Number(document.cookie.match(/(?:^|; )read=(\d+)/)?.[1] ?? 0);
  const read = Math.max(stored, mark.dataset.read, isInSight ? mark.dataset.latest : 0);
  document.cookie = `read=${read}; path=${location.pathname}; max-age=31536000; samesite=lax`;
  if (read >= mark.dataset.latest) mark.hidden = true;
}

for (const event of ["pageshow", "hashchange"]) addEventListener(event, noteChatRead);
document.addEventListener("visibilitychange", noteChatRead);
