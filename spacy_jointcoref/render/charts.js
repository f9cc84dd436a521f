// The two pictures of a book: who appears in which chapter, and the network.

function shape(tag, attributes, ...children) {
  const made = withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...children);
  return made;
}

function shortName(name) {
  const letters = [...name.replace(/ \(unnamed.*/, "")];
  return letters.length > 20 ? `${letters.slice(0, 19).join("")}…` : letters.join("");
}

function characterGroup(character, chosen, ...children) {
  const attributes = { class: character === chosen ? "character chosen" : "character", "data-rank": character.rank };
  return shape("g", attributes, ...children);
}

// A row for each character and a column for each chapter. Darker is more mentions for its length.
function drawPresence(characters, chapters, chosen) {
  const [left, top, width, rowHeight] = [140, 16, 400, 18];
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
    const label = shape("text", { x: left - 8, y: y + 12, "text-anchor": "end" }, shortName(character.name));
    return characterGroup(character, chosen, label, ...counts[row].flatMap(cell));
  });
  const step = [1, 2, 5, 10, 20, 50].find((every) => every * columnWidth >= 22) ?? 100;
  const ticks = chapters.flatMap(({ number }, column) => {
    const x = left + (column + 0.46) * columnWidth;
    return number && (number === 1 || number % step === 0) ? [shape("text", { x, y: 10, class: "tick" }, number)] : [];
  });
  const viewBox = `0 0 ${left + width + 8} ${top + characters.length * rowHeight}`;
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

function drawNetwork(characters, weight, describeTie, chosen) {
  const radius = 135;
  const ring = ringOrder(characters, weight);
  const direction = (place) => {
    const angle = (2 * Math.PI * (place + 0.5)) / ring.length;
    return [Math.sin(angle), -Math.cos(angle)];
  };
  const pairs = ring.flatMap((a, i) => ring.slice(0, i).map((b, j) => ({ a, b, i, j, size: weight(a, b) })));
  const heaviest = Math.max(...pairs.map(({ size }) => size));
  const isChosen = ({ a, b }) => a === chosen || b === chosen;
  const edges = pairs
    .filter(({ size }) => size)
    .sort((one, other) => isChosen(one) - isChosen(other))
    .map((pair) => {
      const [[x1, y1], [x2, y2]] = [pair.i, pair.j].map((place) => direction(place).map((part) => part * radius));
      const d = `M${x1} ${y1}Q${(x1 + x2) / 4} ${(y1 + y2) / 4} ${x2} ${y2}`;
      const attributes = { d, "stroke-width": 0.4 + 8 * (pair.size / heaviest) ** 0.7, class: isChosen(pair) ? "tie chosen" : "tie" };
      return shape("path", attributes, shape("title", {}, describeTie(...[pair.a, pair.b].sort((a, b) => a.rank - b.rank))));
    });
  const most = Math.max(...ring.map(({ mentions }) => mentions.length));
  const nodes = ring.map((character, place) => {
    const [x, y] = direction(place);
    const r = 3 + 9 * Math.sqrt(character.mentions.length / most);
    const at = { x: x * (radius + r + 5), y: y * (radius + r + 6) + 4 + 6 * y ** 15, "text-anchor": x > 0 ? "start" : "end" };
    const circle = shape("circle", { cx: x * radius, cy: y * radius, r });
    return characterGroup(character, chosen, circle, shape("text", at, shortName(character.name)), shape("title", {}, character.name));
  });
  return shape("svg", { viewBox: "-274 -172 548 344", role: "img", "aria-label": "The network of characters" }, ...edges, ...nodes);
}
