// A book's page: the cast, the pictures, the text with one character marked, and lines to check.

const CHARACTERS_DRAWN = 18;
const PARTNERS_LISTED = 15;
const PARTS_WITHOUT_CHAPTERS = 20;
const DOUBTFUL_BELOW = 0.8;
const GAP = 8; // pixels between the toolbar and the place that is read
const NOBODY = "someone unknown";

const text = new SourceText(DATA.text);
const cast = DATA.cast.map((character, rank) => ({
  ...character,
  rank,
  mentions: character.mentions.map(([start, end]) => ({ start, end })),
}));
const lines = DATA.lines.map(([start, end, chapter, speaker, addressee, confidence], place) => {
  const found = { speaker: cast[speaker], addressee: cast[addressee], confidence };
  return { start, end, chapter, place, found, ...found };
});
const paragraphs = new Map(DATA.ties.map(([source, target, shared]) => [`${source} ${target}`, shared]));
const shared = (a, b) => paragraphs.get(`${a.rank} ${b.rank}`) ?? 0;
const saidTo = (a, b) => a.lines.filter(({ addressee }) => addressee === b).length;
const chapters = divide();
const blocks = chapters.flatMap(({ start, end }) => text.blocks(start, end));

const NETWORKS = {
  "Who speaks to whom": {
    size: (character) => character.lines.length,
    weight: (a, b) => saidTo(a, b) + saidTo(b, a),
    describe: (a, b) => `Lines from ${a.name} to ${b.name}: ${saidTo(a, b)}. From ${b.name} to ${a.name}: ${saidTo(b, a)}.`,
  },
  "Who appears with whom": {
    size: (character) => character.mentions.length,
    weight: shared,
    describe: (a, b) => `${a.name} and ${b.name} share ${counted(shared(a, b), "paragraph")}`,
  },
};

// A line stays in its list when it is corrected, so that the reader keeps their place.
const LISTS = {
  mentions: { label: "Their mentions", marks: () => chosen?.mentions ?? [] },
  lines: { label: "Their lines", marks: () => lines.filter((line) => chosen && [line, line.found].some(({ speaker }) => speaker === chosen)) },
  doubtful: { label: "Doubtful lines", marks: () => lines.filter(({ found }) => found.speaker && found.confidence < DOUBTFUL_BELOW) },
  unattributed: { label: "Unattributed lines", marks: () => lines.filter(({ found }) => !found.speaker) },
  all: { label: "All lines", marks: () => lines },
};

let chosen;
let listed = []; // the marks that the toolbar steps through
let current; // the mention or line that was last gone to
let isSaved = true;
let addressTimer;

// The chapters with what stands before the first, or else equal runs of lines.
function divide() {
  let starts = DATA.chapters.map(([start, title], place) => ({ start, title, number: place + 1 }));
  if (!starts.length) {
    const all = text.blocks();
    const firsts = all.filter((_, place) => place % Math.ceil(all.length / PARTS_WITHOUT_CHAPTERS) === 0);
    starts = firsts.map(({ start }, place) => ({ start, title: `Part ${place + 1} of ${firsts.length}`, number: place + 1 }));
  } else if (starts[0].start > 0) {
    starts.unshift({ start: 0, title: "The opening pages", number: 0 });
  }
  return starts.map((chapter, place) => ({ ...chapter, end: starts[place + 1]?.start ?? text.length }));
}

function choose(character) {
  chosen = character;
  if (chosen) castRows[chosen.rank].querySelector("input").checked = true;
  if (!current?.found) current = undefined;
  const marks = [...lines, ...(chosen?.mentions ?? [])];
  for (const mark of marks) mark.nodes = [];
  for (const { node, start, end } of blocks) text.draw(node, start, end, marks, drawMark);
  refresh();
}

// A mark is drawn in several pieces where it crosses another.
function drawMark(mark) {
  const node = mark.found ? withAttributes(element("span"), { "data-line": mark.place }) : element("mark");
  mark.nodes.push(node);
  return node;
}

// Redraws all that depends on the chosen character or on who says the lines.
function refresh() {
  for (const character of cast) character.lines = [];
  for (const line of lines) {
    line.speaker?.lines.push(line);
    for (const node of line.nodes) node.classList.toggle("line", Boolean(chosen) && line.speaker === chosen);
  }
  for (const { rank, lines } of cast) castRows[rank].lastChild.textContent = lines.length.toLocaleString("en");
  chosenName.textContent = chosen?.name ?? "No character was found.";
  drawPictures();
  drawPartners();
  drawList();
}

function drawPictures() {
  const largest = (size) => {
    const drawn = cast.filter(size).sort((a, b) => size(b) - size(a)).slice(0, CHARACTERS_DRAWN);
    return chosen && size(chosen) && !drawn.includes(chosen) ? [...drawn.slice(0, -1), chosen] : drawn;
  };
  const kind = NETWORKS[networkChoice.value];
  fill(presence, [drawPresence(largest(({ mentions }) => mentions.length), chapters, chosen, presence.clientWidth)]);
  fill(network, [drawNetwork(largest(kind.size), kind, chosen, network.clientWidth)]);
}

function drawPartners() {
  const rows = cast
    .map((other) => [other.name, saidTo(chosen, other), saidTo(other, chosen), shared(chosen, other)])
    .filter(([, to, from, together]) => to + from + together)
    .sort((a, b) => b[1] + b[2] - a[1] - a[2] || b[3] - a[3]);
  const body = rows.slice(0, PARTNERS_LISTED).map((cells) => tableRow("td", cells));
  fill(partners, [table(["Partner", "Lines to them", "Lines from them", "Shared paragraphs"], body)]);
}

function drawList() {
  for (const option of listChoice.options) {
    const { label, marks } = LISTS[option.value];
    option.textContent = `${label} (${marks().length.toLocaleString("en")})`;
  }
  listed = LISTS[listChoice.value].marks();
  const label = (mark) => (mark.found ? `${mark.speaker?.name ?? "?"}: ${text.quote(mark)}` : text.quote({ start: mark.start, end: mark.end + 60 }));
  fill(list, listed.map((mark) => new Option(label(mark))));
  setCurrent(current);
}

function setCurrent(mark) {
  for (const node of current?.nodes ?? []) node.classList.remove("current");
  current = mark;
  for (const node of current?.nodes ?? []) node.classList.add("current");
  list.selectedIndex = listed.indexOf(current);
  position.textContent = `${list.selectedIndex + 1 || "–"} of ${listed.length}`;
  lineBar.hidden = !current?.found;
  if (current?.found) {
    const { speaker, addressee, confidence, place } = current;
    const speakerAt = (other) => (lines[other] ? (lines[other].speaker?.name ?? NOBODY) : "no line");
    speakerChoice.selectedIndex = (speaker?.rank ?? -1) + 1;
    lineFacts.textContent = `${speaker?.name ?? "Someone unknown"} to ${addressee?.name ?? NOBODY}, confidence ${confidence.toFixed(2)}.`;
    neighbours.textContent = `Before: ${speakerAt(place - 1)}. After: ${speakerAt(place + 1)}.`;
  }
  keepAddress();
}

function correct(line, speaker) {
  const { found } = line;
  // Where the listener turns out to be the speaker, the two have changed places.
  const addressee = speaker === found.addressee ? speaker && found.speaker : found.addressee;
  Object.assign(line, { speaker, addressee, confidence: speaker === found.speaker ? found.confidence : speaker ? 1 : 0 });
  isSaved = false;
  refresh();
}

function saveQuotations() {
  const cell = (value) => `"${String(value).replace(/^(?=[\t\r]|\s*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`;
  const rows = lines.map(({ start, end, chapter, speaker, addressee, confidence }) =>
    [start + DATA.offset, end + DATA.offset, chapter, text.slice(start, end), speaker?.name ?? "", addressee?.name ?? "", confidence].map(cell),
  );
  const file = new Blob(["\ufeff", ...[DATA.columns, ...rows].map((row) => `${row.join(",")}\r\n`)], { type: "text/csv" });
  withAttributes(element("a"), { href: URL.createObjectURL(file), download: "quotations.csv" }).click();
  isSaved = true;
}

// From the current mark if it is still in sight, or else from the top of the window.
function step(direction) {
  const offset = offsetInSight();
  const isPassed = isCurrentInSight() ? (mark) => inTextOrder(mark, current) < Math.max(direction, 0) : ({ start }) => start < offset;
  const passed = countLeading(listed, isPassed);
  if (listed.length) goTo(listed.at(direction > 0 ? passed % listed.length : passed - 1));
}

function goTo(mark) {
  setCurrent(mark);
  const [node] = mark.nodes;
  node.scrollIntoView({ block: "center" });
  scrollBy(0, node.getBoundingClientRect().top - (2 * toolbar.offsetHeight + innerHeight) / 3);
}

function isCurrentInSight() {
  const box = current?.nodes[0].getBoundingClientRect();
  return box && box.bottom > 0 && box.top < innerHeight;
}

// About where the text comes out from under the toolbar.
function offsetInSight() {
  const edge = toolbar.offsetHeight + GAP;
  const { start, end, node } = blocks[countLeading(blocks, ({ node }) => node.getBoundingClientRect().bottom <= edge + 1)] ?? blocks.at(-1);
  const { top, height } = node.getBoundingClientRect();
  return Math.round(start + clamp((edge - top) / height, 0, 1) * (end - start));
}

function scrollToOffset(offset) {
  const { start, end, node } = blocks[countLeading(blocks, (block) => block.end <= offset)] ?? blocks.at(-1);
  node.style.contentVisibility = "visible"; // to have its true height
  const { top, height } = node.getBoundingClientRect();
  scrollBy(0, top + (height * (offset - start)) / (end - start) - toolbar.offsetHeight - GAP);
}

// Browsers limit how often the address may change.
function keepAddress() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    const place = isCurrentInSight() ? { [current.found ? "line" : "mention"]: current.start } : { at: offsetInSight() };
    history.replaceState(null, "", `#${new URLSearchParams({ character: chosen?.name ?? "", list: listChoice.value, ...place })}`);
  }, 100);
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const named = (key, marks) => marks.find(({ start }) => String(start) === address.get(key));
  if (Object.hasOwn(LISTS, address.get("list"))) listChoice.value = address.get("list");
  choose(cast.find(({ name }) => name === address.get("character")) ?? cast[0]);
  const mark = named("line", lines) ?? named("mention", chosen?.mentions ?? []);
  if (mark) goTo(mark);
  else if (address.get("at") > 0) scrollToOffset(Number(address.get("at")));
}

// Radio buttons make the whole cast one stop for Tab, and the arrow keys move within it.
function castRow({ name, aliases, mentions, rank }) {
  const radio = withAttributes(element("input"), { type: "radio", name: "character", "aria-label": name });
  const label = element("span", "", radio, name, element("small", "", aliases.join(", ")));
  return withAttributes(tableRow("td", [label, mentions.length.toLocaleString("en"), ""]), { "data-rank": rank });
}

function tableRow(tag, cells) {
  return element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
}

function table(headings, rows) {
  return element("table", "", element("thead", "", tableRow("th", headings)), fill(element("tbody"), rows));
}

function menu(label, options, action) {
  const made = withAttributes(fill(element("select"), options.map((option) => new Option(option, option))), { "aria-label": label });
  made.addEventListener("change", () => action(made.selectedIndex));
  return made;
}

const castRows = cast.map(castRow);
const search = withAttributes(element("input"), { type: "search", placeholder: "Find a character", "aria-label": "Find a character" });
const networkChoice = menu("Which network", Object.keys(NETWORKS), drawPictures);
const chapterChoice = menu("Chapter", chapters.map(({ title }) => title), (place) => scrollToOffset(chapters[place].start));
const listChoice = menu("What to list and step through", Object.keys(LISTS), drawList);
const list = withAttributes(menu("The list", [], (place) => goTo(listed[place])), { size: 8 });
const speakerChoice = menu("Speaker", [NOBODY, ...cast.map(({ name }) => name)], (place) => correct(current, cast[place - 1]));
const [presence, network, partners] = ["presence", "network", "partners"].map((name) => element("div", name));
const [chosenName, position, lineFacts, neighbours] = [element("b"), element("span", "hint"), element("b"), element("span", "hint")];
const lineBar = element("p", "actions", element("label", "", "Speaker ", speakerChoice), withAttributes(element("span", "", lineFacts, " ", neighbours), { role: "status" }));
const steps = [button("Previous", () => step(-1)), button("Next", () => step(1))];
const others = [chapterChoice, button("Top", () => scrollTo(0, 0)), button("Save quotations.csv", saveQuotations)];
const toolbar = element("nav", "", element("p", "actions", chosenName, listChoice, ...steps, position), lineBar, element("p", "actions", ...others));
const totals = [counted(cast.length, "character"), counted(lines.length, "quotation"), counted(DATA.chapters.length, "chapter")];
const figure = (heading, picture, hint) => element("figure", "", element("h2", "", heading), picture, element("figcaption", "hint", hint));

document.body.append(
  element("aside", "", search, element("div", "cast", table(["Character", "Mentions", "Lines"], castRows)), list),
  element(
    "main",
    "",
    toolbar,
    element("h1", "", DATA.title),
    element("p", "hint", `${totals.join(" · ")}. Choose a character to mark their mentions and lines. Go to a line to check its speaker.`),
    element(
      "div",
      "pictures",
      figure(`Who appears in which ${DATA.chapters.length ? "chapter" : "part"}`, presence, "Darker means more often mentioned. Click a cell to read there."),
      figure(networkChoice, network, "Thicker means more often."),
      figure("The chosen character's closest partners", partners, "Ranked by the lines between them."),
    ),
    fill(element("div", "text"), blocks.map(({ node }) => node)),
  ),
);
history.scrollRestoration = "manual";
followAddress();

document.addEventListener("click", ({ target }) => {
  const nearest = (key, items) => items[target.closest(`[data-${key}]`)?.dataset[key]];
  const [character, chapter, line] = [nearest("rank", cast), nearest("chapter", chapters), nearest("line", lines)];
  if (character) choose(character);
  if (chapter) goTo(character.mentions.find(({ start }) => start >= chapter.start));
  if (line) setCurrent(line);
});
search.addEventListener("input", () => {
  const sought = search.value.trim().toLowerCase();
  for (const { rank, name, aliases } of cast) castRows[rank].hidden = ![name, ...aliases].some((one) => one.toLowerCase().includes(sought));
  // Tab enters a group of radio buttons only at the checked one, which may now be hidden.
  if (chosen) castRows[chosen.rank].querySelector("input").checked = !castRows[chosen.rank].hidden;
});
addEventListener("scroll", () => {
  const offset = offsetInSight();
  chapterChoice.selectedIndex = countLeading(chapters, ({ start }) => start <= offset + 5) - 1;
  keepAddress();
});
addEventListener("resize", drawPictures);
addEventListener("hashchange", followAddress);
addEventListener("beforeunload", (event) => isSaved || event.preventDefault());
