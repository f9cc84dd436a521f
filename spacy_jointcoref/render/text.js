// A text, and how marks are drawn on it.

const LONGEST_QUOTED = 60;
const BLOCK_LENGTH = 3000;

function inTextOrder(a, b) {
  return a.start - b.start || b.end - a.end;
}

// The text as it reads best. One character takes the place of one, so offsets hold.
function forDisplay(string) {
  // Browsers break a line only at LF.
  const lines = string.replace(/\r(?!\n)|[\v\f\x85\u2028\u2029]/g, "\n").split("\n");
  // Lines that were wrapped to a width would be ragged at any other.
  const isFull = (line, number) => line.length >= 50 && line.length <= 100 && /^\S/.test(lines[number + 1] ?? "");
  const full = lines.map(isFull);
  const runningOn = lines.filter((_, number) => full[number] && /^[a-z]+\b(?!:)/.test(lines[number + 1]));
  const isWrapped = runningOn.length > full.filter(Boolean).length / 2;
  return lines.map((line, number) => line + (isWrapped && full[number] ? " " : "\n")).join("").slice(0, -1);
}

// Offsets count code points, as in Python. JavaScript's strings count an emoji twice.
class SourceText {
  constructor(string) {
    this.string = string;
    this.display = forDisplay(string);
    const pairs = string.matchAll(/[\u{10000}-\u{10ffff}]/gu);
    this.wide = Array.from(pairs, (match, earlier) => match.index - earlier);
    this.length = string.length - this.wide.length;
  }

  slice(start, end, string = this.string) {
    const unit = (offset) => offset + countLeading(this.wide, (wide) => wide < offset);
    return string.slice(unit(Math.max(start, 0)), unit(end));
  }

  quote({ start, end }) {
    const letters = [...this.slice(start, end).trim().replace(/\s+/g, " ")];
    return letters.length <= LONGEST_QUOTED ? letters.join("") : `${letters.slice(0, LONGEST_QUOTED - 1).join("")}…`;
  }

  // The first few stretches with these words, in any case and with any spaces between them.
  find(words, most) {
    const pattern = new RegExp(words.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/\s+/g, "\\s+"), "giu");
    const offset = (unit) => unit - countLeading(this.wide, (wide, earlier) => wide + earlier < unit);
    const found = [];
    for (const { 0: match, index } of this.string.matchAll(pattern)) {
      if (found.length >= most) break;
      found.push({ start: offset(index), end: offset(index + match.length) });
    }
    return found;
  }

  shown(start, end) {
    return this.slice(start, end, this.display);
  }

  // Empty elements for runs of whole lines. The browser lays out only those that are in sight.
  blocks(from = 0, to = this.length) {
    const blocks = [];
    let [start, end] = [from, from];
    for (const line of this.shown(from, to).split(/(?<=\n)/)) {
      end += [...line].length;
      if (end - start < BLOCK_LENGTH && end < to) continue;
      const node = element("div", "block");
      if (this.length > BLOCK_LENGTH) node.style.cssText = `content-visibility: auto; --length: ${end - start}`;
      blocks.push({ start, end, node });
      start = end;
    }
    return blocks;
  }

  // Elements must nest, so where two marks cross, the later is drawn in two pieces.
  draw(parent, start, end, marks, makeElement) {
    const inside = marks.filter((mark) => mark.start < end && mark.end > start).sort(inTextOrder);
    const edges = new Set(inside.flatMap((mark) => [clamp(mark.start, start, end), clamp(mark.end, start, end)]));
    const open = [];
    const innermost = () => open.at(-1)?.node ?? parent;
    let [position, next] = [start, 0];
    parent.replaceChildren();
    for (const offset of [...edges.add(end)].sort((a, b) => a - b)) {
      if (offset > position) innermost().append(this.shown(position, offset));
      position = offset;
      if (offset === end) break;
      const opening = [];
      while (open.some(({ mark }) => mark.end === offset)) {
        const { mark } = open.pop();
        if (mark.end > offset) opening.unshift(mark);
      }
      while (inside[next]?.start <= offset) opening.push(inside[next++]);
      for (const mark of opening) open.push({ mark, node: innermost().appendChild(makeElement(mark)) });
    }
    return parent;
  }
}
