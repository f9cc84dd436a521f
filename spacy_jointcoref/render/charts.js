// The two pictures of a book: who appears in which chapter, and the network.
// Each is drawn for the width that it has, because scaling would shrink its labels.

function shape(tag, attributes, ...children) {
  const made = withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...children);
  return made;
}

// A name in at most two lines of so many letters, centred on y.
function nameLabel(name, x, y, anchor, letters) {
  const rows = name.replace(/ \(unnamed.*/, "").match(new RegExp(`\\S.{0,${letters - 1}}(?!\\S)|\\S{${letters}}`, "gu")) ?? [];
  if (rows.length > 2) rows.splice(1, rows.length, `${rows[1]}…`);
  const spans = rows.map((row, place) => shape("tspan", { x, y: y + 4 + 11 * (place - (rows.length - 1) / 2) }, row));
  return shape("text", { "text-anchor": anchor }, ...spans, shape("title", {}, name));
}

function characterGroup(character, chosen, ...children) {
  const attributes = { class: character === chosen ? "character chosen" : "character", "data-rank": character.rank };
  return shape("g", attributes, ...children);
}

// A row for each character and a column for each chapter. Darker is more mentions for its length.
function drawPresence(characters, chapters, chosen, fullWidth) {
  const [left, top, rowHeight] = [150, 16, 22];
  const width = fullWidth - left - 8;
  const columnWidth = width / chapters.length;
  const before = (character, offset) => countLeading(character.mentions, ({ start }) => start < offset);
  const counts = characters.map((one) => chapters.map(({ start, end }) => before(one, end) - before(one, start)));
  const density = (count, column) => count / Math.max(chapters[column].end - chapters[column].start, 2000);
  const highest = counts.flatMap((row) => row.map(density)).reduce((a, b) => Math.max(a, b), 0);
  const rows = characters.map((character, row) => {
    const y = top + row * rowHeight;
    const cell = (count, column) => {
      const place = { x: left + column * columnWidth, y, width: columnWidth * 0.92, height: rowHeight - 2 };
      const opacity = 0.08 + 0.92 * Math.sqrt(density(count, column) / highest);
      const title = `${character.name}: ${counted(count, "mention")} in ${chapters[column].title}`;
      return count ? [shape("rect", { ...place, opacity, "data-chapter": column }, shape("title", {}, title))] : [];
    };
    const label = nameLabel(character.name, left - 8, y + rowHeight / 2 - 1, "end", 19);
    return characterGroup(character, chosen, label, ...counts[row].flatMap(cell));
  });
  const step = [1, 2, 5, 10, 20, 50].find((every) => every * columnWidth >= 22) ?? 100;
  const ticks = chapters.flatMap(({ number }, column) => {
    const x = left + (column + 0.46) * columnWidth;
    return number && (number === 1 || number % step === 0) ? [shape("text", { x, y: 10, class: "tick" }, number)] : [];
  });
  const viewBox = `0 0 ${fullWidth} ${top + characters.length * rowHeight}`;
  return shape("svg", { viewBox, role: "img", "aria-label": "Mentions of each character by chapter" }, ...ticks, ...rows);
}

// A ring keeps every name legible. Each character stands beside the one that it is closest to.
function ringOrder(characters, weight) {
  const [ring, rest] = [characters.slice(0, 1), characters.slice(1)];
  while (rest.length) {
    const pulls = [ring[0], ring.at(-1)].flatMap((end, side) => rest.map((one) => ({ one, side, pull: weight(end, one) })));
    const { one, side } = pulls.reduce((best, next) => (next.pull > best.pull ? next : best));
    rest.splice(rest.indexOf(one), 1);
    ring.splice(side ? ring.length : 0, 0, one);
  }
  return ring;
}

// The ring is two arcs with even steps down each, so that no labels meet however narrow it is.
function drawNetwork(characters, { size, weight, describe }, chosen, width) {
  const ring = ringOrder(characters, weight);
  const perSide = Math.ceil(ring.length / 2);
  const [across, down] = [clamp(width / 2 - 120, 20, 150), Math.max(perSide * 20, 60)];
  const points = ring.map((_, place) => {
    const side = place < perSide ? 1 : -1;
    const y = side * ((2 * (place % perSide) + 1) / perSide - 1);
    return { x: side * across * Math.sqrt(1 - y * y), y: y * down, side };
  });
  const pairs = ring.flatMap((a, i) => ring.slice(0, i).map((b, j) => ({ a, b, from: points[i], to: points[j], count: weight(a, b) })));
  const heaviest = Math.max(...pairs.map(({ count }) => count));
  const isChosen = ({ a, b }) => a === chosen || b === chosen;
  const edges = pairs
    .filter(({ count }) => count)
    .sort((one, other) => isChosen(one) - isChosen(other))
    .map((pair) => {
      const { a, b, from, to, count } = pair;
      const d = `M${from.x} ${from.y}Q${(from.x + to.x) / 4} ${(from.y + to.y) / 4} ${to.x} ${to.y}`;
      const attributes = { d, "stroke-width": 0.4 + 8 * (count / heaviest) ** 0.7, class: isChosen(pair) ? "tie chosen" : "tie" };
      return shape("path", attributes, shape("title", {}, a.rank < b.rank ? describe(a, b) : describe(b, a)));
    });
  const most = Math.max(...ring.map(size));
  const nodes = ring.map((character, place) => {
    const { x, y, side } = points[place];
    const r = 3 + 9 * Math.sqrt(size(character) / most);
    const label = nameLabel(character.name, x + side * (r + 4), y, side > 0 ? "start" : "end", 14);
    return characterGroup(character, chosen, shape("circle", { cx: x, cy: y, r }), label);
  });
  const viewBox = `${-width / 2} ${-down} ${width} ${2 * down}`;
  return shape("svg", { viewBox, role: "img", "aria-label": "The network of characters" }, ...edges, ...nodes);
}
