// Makes one page like another in place, so that focus, typed text, picks and open sections survive.
//
// An element with `data-for` belongs to one decision, and is swapped whole when that changes. One that was open is
// set aside, and comes back with its picks if its decision does, as after Back from a preview.
"use strict";

const setAside = new Map();
const identity = (node) => `${node.nodeName} ${node.id} ${node.dataset?.for}`;

// `isAnswered` says which of the messages marked `data-keep` the fresh page speaks for.
function morph(old, fresh, isAnswered) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.isEqualNode(fresh) || (old.hasAttribute("data-keep") && !isAnswered(old))) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name) || (name === "open" && !(fresh.open && isAnswered(old)))) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const isSame = (node) => identity(node) === identity(child);
    let match = next;
    while (child.id && match && !isSame(match)) match = match.nextSibling;
    if (match && isSame(match)) {
      while (next !== match) next = drop(next);
      morph(match, child, isAnswered);
      next = match.nextSibling;
    } else {
      old.insertBefore(child, next);
      bringBack(child, isAnswered);
    }
  }
  while (next) next = drop(next);
}

const selfAndWithin = (node, selector) => [node, ...(node.querySelectorAll?.(selector) ?? [])].filter((each) => each.matches?.(selector));

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  for (const open of selfAndWithin(node, "[data-for][open]")) setAside.set(identity(open), open);
  return next;
}

function bringBack(node, isAnswered) {
  for (const fresh of selfAndWithin(node, "[data-for]")) {
    const old = setAside.get(identity(fresh));
    if (!old) continue;
    setAside.delete(identity(fresh));
    fresh.replaceWith(old);
    morph(old, fresh, isAnswered);
  }
}
