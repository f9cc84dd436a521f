// A book's page: the cast, the two pictures, and the text with one character marked.

const CHARACTERS_DRAWN = 18;
const PARTS_WITHOUT_CHAPTERS = 20;

const text = new SourceText(DATA.text);
const cast = DATA.cast.map((character, rank) => ({
  ...character,
  rank,
  mentions: character.mentions.map(([start, end]) => ({ start, end })),
  lines: [],
}));
for (const [start, end, speaker, addressee, confidence] of DATA.lines) {
  cast[speaker]?.lines.push({ start, end, addressee: cast[addressee], confidence, isLine: true });
}
const ties = new Map(DATA.ties.map(([source, target, speaksTo, appearsWith]) => [`${source} ${target}`, { speaksTo, appearsWith }]));
const tie = (a, b) => ties.get(`${a.rank} ${b.rank}`) ?? { speaksTo: 0, appearsWith: 0 };
const chapters = divide();
const blocks = chapters.flatMap(({ start, end }) => text.blocks(start, end));

const NETWORKS = {
  "Who speaks to whom": {
    weight: (a, b) => tie(a, b).speaksTo + tie(b, a).speaksTo,
    describe: (a, b) => `Lines from ${a.name} to ${b.name}: ${tie(a, b).speaksTo}. From ${b.name} to ${a.name}: ${tie(b, a).speaksTo}.`,
  },
  "Who appears with whom": {
    weight: (a, b) => tie(a, b).appearsWith,
    describe: (a, b) => `${a.name} and ${b.name} share ${counted(tie(a, b).appearsWith, "paragraph")}`,
  },
};

let chosen;
let current; // the mention or line that was last gone to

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
  [chosen, current] = [character, undefined];
  for (const row of castRows) row.classList.toggle("chosen", row === castRows[chosen?.rank]);
  drawPictures();
  fill(summary, chosen ? describe(chosen) : ["No character was found."]);
  const marks = chosen ? [...chosen.lines, ...chosen.mentions] : [];
  for (const mark of marks) mark.node = undefined;
  for (const block of blocks) {
    const inside = marks.filter(({ start, end }) => start < block.end && end > block.start);
    if (inside.length || block.hasMarks || !block.node.firstChild) text.draw(block.node, block.start, block.end, inside, drawMark);
    block.hasMarks = inside.length > 0;
  }
}

function drawMark(mark) {
  const node = element(mark.isLine ? "span" : "mark", mark.isLine && "line");
  if (mark.isLine) node.title = `Said to ${mark.addressee?.name ?? "someone unknown"}. Confidence in the speaker: ${mark.confidence.toFixed(2)}`;
  mark.node ??= node; // the first piece, if it is drawn in several
  return node;
}

function drawPictures() {
  const drawn = cast.slice(0, CHARACTERS_DRAWN);
  if (chosen && !drawn.includes(chosen)) drawn[drawn.length - 1] = chosen;
  const { weight, describe } = NETWORKS[networkChoice.value];
  fill(presence, [drawPresence(drawn, chapters, chosen)]);
  fill(network, [drawNetwork(drawn, weight, describe, chosen)]);
}

function describe(character) {
  const stepper = (className, marks, noun) => {
    const step = (label, direction, name) => withAttributes(button(label, () => goToNext(marks, direction)), { "aria-label": `${name} ${noun}` });
    const parts = marks.length ? [step("‹", -1, "Previous"), step("›", 1, "Next")] : [];
    return element("span", "actions", element("span", className, counted(marks.length, noun)), ...parts);
  };
  return [element("b", "", character.name), stepper("named", character.mentions, "mention"), stepper("line", character.lines, "line")];
}

// From the mark last gone to if it is still in sight, or else from the top of the window.
function goToNext(marks, direction) {
  const top = (node) => node.getBoundingClientRect().top;
  const isCurrentInSight = current && top(current.node) > 0 && top(current.node) < innerHeight;
  const block = blockInSight();
  const isPassed = (mark) => mark.start < block.start || (mark.start < block.end && top(mark.node) < toolbar.offsetHeight);
  const passed = countLeading(marks, isCurrentInSight ? (mark) => inTextOrder(mark, current) < Math.max(direction, 0) : isPassed);
  goTo(marks.at(direction > 0 ? passed % marks.length : passed - 1));
}

function goTo(mark) {
  current?.node.classList.remove("current");
  current = mark;
  mark.node.classList.add("current");
  mark.node.scrollIntoView({ block: "center" });
}

function blockInSight() {
  return blocks[countLeading(blocks, ({ node }) => node.getBoundingClientRect().bottom <= toolbar.offsetHeight + 24)] ?? blocks.at(-1);
}

function castRow(character) {
  const name = element("td", "", element("button", "", character.name), element("small", "", character.aliases.join(", ")));
  const counts = [character.mentions, character.lines].map(({ length }) => element("td", "", length.toLocaleString("en")));
  return withAttributes(element("tr", "", name, ...counts), { "data-rank": character.rank });
}

function menu(label, options) {
  return withAttributes(fill(element("select"), options.map((option) => element("option", "", option))), { "aria-label": label });
}

const castRows = cast.map(castRow);
const search = withAttributes(element("input"), { type: "search", placeholder: "Find a character", "aria-label": "Find a character" });
const networkChoice = menu("Which network", Object.keys(NETWORKS));
const chapterChoice = menu("Chapter", chapters.map(({ title }) => title));
const [presence, network, summary] = [element("div", "presence"), element("div", "network"), element("p", "summary")];
const toolbar = element("nav", "", summary, element("p", "actions", chapterChoice, button("Top", () => scrollTo(0, 0))));
const headings = element("tr", "", ...["Character", "Mentions", "Lines"].map((heading) => element("th", "", heading)));
const totals = [counted(cast.length, "character"), counted(DATA.lines.length, "quotation"), counted(DATA.chapters.length, "chapter")];
const figure = (heading, picture, hint) => element("figure", "", element("h2", "", heading), picture, element("figcaption", "hint", hint));

document.body.append(
  element("aside", "", search, element("table", "", element("thead", "", headings), fill(element("tbody"), castRows))),
  element(
    "main",
    "",
    element("h1", "", DATA.title),
    element("p", "hint", `${totals.join(" · ")}. Choose a character to mark their mentions and lines in the text below.`),
    element(
      "div",
      "pictures",
      figure(`Who appears in which ${DATA.chapters.length ? "chapter" : "part"}`, presence, "Darker means more often mentioned. Click a cell to read there."),
      figure(networkChoice, network, "Thicker means more often. Point at a line for its counts."),
    ),
    toolbar,
    fill(element("div", "text"), blocks.map(({ node }) => node)),
  ),
);
choose(cast[0]);

document.addEventListener("click", ({ target }) => {
  const character = cast[target.closest("[data-rank]")?.dataset.rank];
  const chapter = chapters[target.closest("[data-chapter]")?.dataset.chapter];
  if (character) choose(character);
  if (chapter) goTo(character.mentions.find(({ start }) => start >= chapter.start));
});
search.addEventListener("input", () => {
  const sought = search.value.trim().toLowerCase();
  for (const { rank, name, aliases } of cast) castRows[rank].hidden = ![name, ...aliases].some((one) => one.toLowerCase().includes(sought));
});
networkChoice.addEventListener("change", drawPictures);
chapterChoice.addEventListener("change", () => {
  blocks.find(({ start }) => start === chapters[chapterChoice.selectedIndex].start).node.scrollIntoView();
});
addEventListener("scroll", () => {
  const { start } = blockInSight();
  chapterChoice.selectedIndex = countLeading(chapters, (chapter) => chapter.start <= start) - 1;
});
