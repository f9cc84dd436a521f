// What every page needs.

const DATA = JSON.parse(document.getElementById("data").textContent);
const GOLDEN_ANGLE = 137.5; // between one hue and the next, which keeps any few of them apart

// A document's words only ever reach the page as text nodes.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

function withAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

// Unlike replaceChildren, this takes any number of children.
function fill(parent, children) {
  const fragment = new DocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  parent.replaceChildren(fragment);
  return parent;
}

function button(label, action, key) {
  const made = element("button", "", label, key && element("kbd", "", key));
  made.addEventListener("click", action);
  return made;
}

function hueOf(number) {
  return Math.round(70 + number * GOLDEN_ANGLE) % 360;
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

// How many items at the start of a sorted list pass the test.
function countLeading(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
