// The parts of the window. Each has a place of its own, so none covers another.

const reader = withAttributes(element("main"), { tabindex: -1 });
const panel = withAttributes(element("div", "panel"), { "aria-live": "polite" });
const aside = element("aside", "", panel);

function showInPanel(children) {
  fill(panel, children);
  aside.scrollTop = 0;
}

// Takes an element or a range.
function bringIntoSight(part) {
  const [{ top, bottom }, frame] = [part.getBoundingClientRect(), reader.getBoundingClientRect()];
  const margin = frame.height * 0.1;
  if (top < frame.top + margin || bottom > frame.bottom - margin) reader.scrollBy(0, top - frame.top - frame.height * 0.4);
}

// A short document must show nearly whole, and a long one fill a good part of the window.
function isInSight(node) {
  const [{ top, bottom, height }, frame] = [node.getBoundingClientRect(), reader.getBoundingClientRect()];
  return Math.min(bottom, frame.bottom) - Math.max(top, frame.top) >= Math.min(height * 0.9, frame.height * 0.4);
}
