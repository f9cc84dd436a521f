// The page as a whole: what is selected, and the commands with their keys.

const FAULTS = {
  missed: "Missed link.",
  wrong: "Wrong link.",
  spurious: "Spurious link: the key links it to nothing earlier.",
};

const edits = new EditHistory();
const sheets = DATA.map((source) => new Sheet(source, edits));
let sheet = sheets[0]; // the one that the keys act on
let selected; // a mention of that sheet, or none
let mode; // a Choice, a WordChoice, or none

const antecedent = () => selected && sheet.corrections.antecedentOf(selected);
const isSelected = () => selected;
const anyDocument = () => sheet;

// While the mention that was just moved is selected: one of those that it left behind.
function leftBehind() {
  const last = edits.done.at(-1);
  return last?.mention === selected && last?.leftBehind;
}

// Each has a label, a key, what it does, when it applies, and its line in the help.
const COMMANDS = {
  next: ["Next unsure link", "N", () => review(1), anyDocument, "Go to the next link that you have not judged, least sure first."],
  previous: ["Previous link", "P", () => review(-1), anyDocument, "Go back one link in that order."],
  right: ["Right", "R", confirmLink, antecedent, "The link is right. Go on to the next."],
  wrong: ["Wrong", "W", rejectLink, antecedent, "The link is wrong. The mention leaves its entity, with any that you linked to it."],
  move: ["Move to…", "M", moveMention, isSelected, "Move the mention to another entity."],
  along: ["Yes, they come along", "Y", bringAlong, leftBehind, "After a move: the rest of the old entity comes along."],
  apart: ["No, they differ", "D", keepApart, leftBehind, "After a move: the old entity is something else."],
  merge: ["Merge with…", "J", mergeEntities, isSelected, "Join the mention's whole entity with another."],
  split: ["Split from here", "S", splitEntity, antecedent, "This mention and the later ones become a new entity."],
  remove: ["Remove", "Delete", removeMention, isSelected, "These words are no mention."],
  add: ["Add a mention", "A", () => chooseWords(), () => sheet?.words.length, "Add a mention or change its boundaries. You can also select words with the mouse."],
  check: ["Checked", "C", toggleChecked, anyDocument, "You have read the whole document, and every entity in it is right."],
  before: ["Previous mention", "←", () => stepMention(-1), anyDocument, "Select the mention before."],
  after: ["Next mention", "→", () => stepMention(1), anyDocument, "Select the mention after."],
  previousDocument: ["Previous document", "[", () => stepDocument(-1), anyDocument, "Go to the document before."],
  nextDocument: ["Next document", "]", () => stepDocument(1), anyDocument, "Go to the document after."],
  search: ["Search", "/", searchDocuments, anyDocument, "Find a document by its name, its other columns or its words."],
  undo: ["Undo", "Ctrl+Z", () => replay(edits.undo(), "Undid"), () => edits.done.length, "Undo the last edit."],
  redo: ["Redo", "Ctrl+Y", () => replay(edits.redo(), "Redid"), () => edits.undone.length, "Redo it."],
  open: ["Open…", "Ctrl+O", () => fileInput.click(), anyDocument, "Go on from a file that you saved before."],
  save: ["Save", "Ctrl+S", save, anyDocument, "Save your work, for jointcoref train."],
  help: ["Help", "?", () => help.showModal(), () => true, "Show this list."],
};
const KEY_NAMES = { ARROWLEFT: "←", ARROWRIGHT: "→", DELETE: "Delete", BACKSPACE: "Delete", "Ctrl+Shift+Z": "Ctrl+Y" };

function run(name) {
  const [, , action, applies] = COMMANDS[name];
  if (name === "add" && mode instanceof WordChoice) return mode.actions.add(mode.span);
  if (mode) select(sheet, selected);
  return applies() && action();
}

function commandButton(name) {
  const [label, key, , applies, description] = COMMANDS[name];
  const made = button(label, () => run(name), key);
  made.disabled = !applies();
  return withAttributes(made, { title: `${description} (${key})`, "data-command": name });
}

// Selecting

function select(target, mention) {
  mode?.close?.();
  mode = undefined;
  const former = sheet;
  [sheet, selected] = [target, target.corrections.has(mention) ? mention : undefined];
  for (const one of new Set([former, sheet])) {
    const mention = one === sheet ? selected : undefined;
    one.node.classList.toggle("current", one === sheet && sheets.length > 1);
    one.distinguish("selected", mention);
    one.distinguish("antecedent", mention && antecedent());
    one.light(mention);
  }
  if (former !== sheet) former.legend.remove();
  if (!sheet.legend.isConnected) aside.prepend(sheet.legend);
  showInPanel(selected ? describe(selected) : welcome());
  if (selected && !sheet.explanations) {
    target.loadExplanations().then(() => target.explanations && sheet === target && !mode && select(sheet, selected));
  }
}

function goTo(target, mention) {
  select(target, mention);
  const [mark] = target.marksOf(selected);
  if (!isInSight(target.node)) target.node.scrollIntoView();
  if (mark) bringIntoSight(mark);
  (mark ?? reader).focus({ preventScroll: true });
}

function searchDocuments() {
  const choose = ({ owner, stretch }) => {
    owner.node.scrollIntoView();
    goTo(owner, undefined);
    if (stretch) owner.selectText(stretch);
  };
  mode = new PlaceChoice(sheets, { choose, cancel });
}

// The current document is always one that is in sight.
function followScrolling() {
  const isSeen = (part) => part && isInSight(part);
  if (!sheet || mode || isSeen(sheet.node) || isSeen(sheet.marksOf(selected)[0])) return;
  const { top } = reader.getBoundingClientRect();
  const first = countLeading(sheets, ({ node }) => node.getBoundingClientRect().bottom <= top);
  const seen = sheets.slice(first, first + 3).find(({ node }) => isInSight(node));
  if (seen) select(seen, undefined);
}

function stepMention(step) {
  const { mentions } = sheet.corrections;
  const place = selected ? mentions.indexOf(selected) + step : 0;
  const neighbour = sheets[sheets.indexOf(sheet) + step];
  if (mentions[place]) goTo(sheet, mentions[place]);
  else if (neighbour) goTo(neighbour, neighbour.corrections.mentions.at(step > 0 ? 0 : -1));
}

function stepDocument(step) {
  const target = sheets[clamp(sheets.indexOf(sheet) + step, 0, sheets.length - 1)];
  target.node.scrollIntoView();
  goTo(target, target.corrections.mentions[0]);
}

// A link to a pronoun carries that pronoun's doubt. Without it, a run of sure links from "she" to
// "she" would follow each doubtful one.
function ownConfidence(corrections, mention) {
  const earlier = corrections.antecedentOf(mention);
  const carries = earlier.passesOnDoubt && earlier.confidence > 0 && corrections.antecedentOf(earlier);
  return carries ? Math.min(1, mention.confidence / earlier.confidence) : mention.confidence;
}

// The resolver's links in every document, least sure first.
const queue = sheets
  .flatMap((owner) =>
    [...owner.corrections.entities.values()]
      .flatMap((chain) => chain.slice(1))
      .map((mention) => ({ owner, mention, confidence: ownConfidence(owner.corrections, mention) })),
  )
  .sort((a, b) => a.confidence - b.confidence);
let queuePlace = -1;

function isOpen({ owner: { corrections }, mention }) {
  return !corrections.checked && !corrections.confirmed.has(mention) && Boolean(corrections.antecedentOf(mention));
}

function review(step) {
  const ahead = queue.findIndex((link, place) => place > queuePlace && isOpen(link));
  const place = step < 0 ? Math.max(queuePlace - 1, 0) : ahead >= 0 ? ahead : queue.findIndex(isOpen);
  if (!queue[place]) return say("No link is left to judge.");
  queuePlace = place;
  goTo(queue[place].owner, queue[place].mention);
}

// The panel

function welcome() {
  return [
    element("p", "", "Words of one colour and number name the same thing. Click them to see why, or to correct them."),
    element("p", "hint", "To check the links that the model is least sure of, press ", element("kbd", "", "N"), "."),
  ];
}

function describe(mention) {
  const { corrections, text } = sheet;
  const [entity, earlier] = [corrections.entityOf(mention), antecedent()];
  const isConfirmed = corrections.confirmed.has(mention);
  const isResolvers = entity === mention.entity && !isConfirmed;
  const sureness = isResolvers ? `, with confidence ${mention.confidence.toFixed(2)}` : "";
  const keyAntecedent = mention.keyAntecedent && corrections.span(...mention.keyAntecedent);
  const actions = (...names) => element("p", "actions", ...names.map((name) => commandButton(name)));
  const rest = leftBehind();
  const question = rest && `Does the rest of ${named(rest)} (${counted(corrections.chainOf(rest).length, "mention")}) come along?`;
  return [
    element("h2", "", `“${text.quote(mention)}”`),
    rest && element("div", "question", element("h3", "", question), sheet.snippet(rest), actions("along", "apart")),
    element("p", "hint", mention.traits?.replaceAll(" ", " · ")),
    entity === ALONE ? element("p", "", "In no cluster.") : element("p", "", sheet.chip("span", mention), sureness),
    mention.fault && element("p", "", FAULTS[mention.fault], keyAntecedent && ` The key links it to “${text.quote(keyAntecedent)}”.`),
    earlier && element("h3", "", isConfirmed ? "You linked it to" : `Is “${text.quote(mention)}” the same as this?`),
    earlier && sheet.snippet(earlier),
    earlier && actions("right", "wrong"),
    actions("move", "merge", "split", "remove"),
    ...explain(mention, sheet.explanations, text),
  ];
}

// Editing

// `change` may return notes, which are kept with the edit.
function edit(report, change, mention = selected) {
  const { corrections } = sheet;
  const wasSound = !corrections.findCrossing();
  const about = { report, owner: sheet, mention: selected ?? mention, queuePlace };
  let crossing;
  corrections.withdrawn = [];
  edits.record(about, () => {
    Object.assign(about, change(corrections));
    crossing = wasSound && corrections.findCrossing();
    return !crossing;
  });
  sheet.refresh();
  const withdrawals = corrections.withdrawn.map(
    (link) => ` This takes back that ${quoted(link.anaphor)} ${link.right ? "is" : "is not"} ${quoted(link.antecedent)}.`,
  );
  const refusal = crossing && `${crossing.map(quoted).join(" and ")} overlap in part, so they cannot be one entity. Remove one.`;
  say(refusal || `${report}.${withdrawals.join("")}`);
  goTo(sheet, crossing ? selected : mention);
}

function replay(replayed, verb) {
  const { report, owner, mention, isWholePage } = replayed;
  for (const one of isWholePage ? sheets : [owner]) one.refresh();
  queuePlace = replayed.queuePlace;
  say(`${verb}: ${report}.`);
  goTo(owner, mention);
}

const quoted = (mention) => `“${sheet.text.quote(mention)}”`;
const named = (mention) => `“${sheet.corrections.nameOf(mention)}”`;

function confirmLink() {
  const isReviewing = queue[queuePlace]?.mention === selected;
  edit(`Marked the link of ${quoted(selected)} as right`, (corrections) => corrections.apply("same", selected, antecedent()));
  if (isReviewing) review(1);
}

function rejectLink() {
  edit(`Took ${quoted(selected)} out of ${named(selected)}`, (corrections) => corrections.apply("different", selected, antecedent()));
}

function splitEntity() {
  edit(`Split ${named(selected)} at ${quoted(selected)}`, (corrections) => corrections.apply("split", selected, antecedent()));
}

function removeMention() {
  const { mentions } = sheet.corrections;
  const place = mentions.indexOf(selected);
  const remove = (corrections) => corrections.apply("remove", selected, corrections.partnerOf(selected));
  edit(`Removed ${quoted(selected)}`, remove, mentions[place + 1] ?? mentions[place - 1]);
}

function toggleChecked() {
  const { checked, source } = sheet.corrections;
  edit(`Marked ${source.id} as ${checked ? "not checked" : "checked"}`, (corrections) => corrections.setChecked(!checked));
}

const cancel = () => goTo(sheet, selected);

function moveMention() {
  const move = (corrections, target) => {
    const old = [corrections.partnerOf(selected), ...corrections.chainOf(selected)];
    corrections.apply(corrections.corefer(selected, target) ? "same" : "move", selected, target);
    return { leftBehind: old.find((other) => other && !corrections.corefer(other, selected)) };
  };
  const choose = (target) => edit(`Moved ${quoted(selected)} to ${named(target)}`, (corrections) => move(corrections, target));
  mode = new EntityChoice(sheet, selected, `What does ${quoted(selected)} refer to?`, { choose, cancel });
}

function bringAlong() {
  const rest = leftBehind();
  edit(`Merged ${named(rest)} with ${named(selected)}`, (corrections) => corrections.apply("merge", rest, selected));
}

function keepApart() {
  const rest = leftBehind();
  edit(`Marked ${quoted(selected)} as different from ${quoted(rest)}`, (corrections) => corrections.apply("different", selected, rest));
}

function mergeEntities() {
  const choose = (target) => {
    if (sheet.corrections.corefer(selected, target)) return say("These two are one entity already.");
    edit(`Merged ${named(selected)} with ${named(target)}`, (corrections) => corrections.apply("merge", selected, target));
  };
  mode = new EntityChoice(sheet, selected, `Which entity is the same as ${named(selected)}?`, { choose, cancel });
}

function chooseWords(stretch = selected ?? sheet.words[0]) {
  const add = (span) => {
    if (sheet.corrections.has(span)) return goTo(sheet, span);
    edit(`Added ${quoted(span)}`, (corrections) => corrections.apply("add", span), span);
    moveMention();
  };
  const resize = (span) => {
    if (sheet.corrections.chainOf(span).length > 1) return say(`${quoted(span)} is in an entity already. Remove one of the two mentions.`);
    edit(`Changed ${quoted(selected)} to ${quoted(span)}`, (corrections) => corrections.apply("resize", selected, span), span);
  };
  document.activeElement.blur();
  mode = new WordChoice(sheet, sheet.wordsIn(stretch), selected, { add, resize, cancel });
}

// Saving and opening

function save() {
  const records = sheets.map(({ corrections }) => corrections.toRecord());
  const name = download(records);
  edits.markSaved();
  const teaches = records.some((record) => record.checked || record.links.length);
  const advice = teaches ? `To train on it: jointcoref train ${name} --output my-pipeline` : `To train on ${name}, first judge some links or check a document.`;
  say(`Saved among your downloads. ${advice}`);
}

async function openSaved(file) {
  const pairs = await readSaved(file, sheets);
  if (!pairs) return say(`${file.name} is not a file that this page saved. Nothing was changed.`);
  const stranger = pairs.find(([owner]) => !owner);
  if (stranger) return say(`This page lacks the text of ${stranger[1].id}. Open ${file.name} in the page that saved it.`);
  const [hadUnsaved, about] = [edits.isUnsaved, { report: `Opened ${file.name}`, owner: sheet, isWholePage: true, queuePlace }];
  if (hadUnsaved && !confirm(`Replace your unsaved edits with those in ${file.name}?`)) return undefined;
  edits.record(about, () => pairs.forEach(([owner, record]) => owner.corrections.restore(record)));
  if (!hadUnsaved || pairs.length === sheets.length) edits.markSaved();
  for (const one of sheets) one.refresh();
  select(sheet, selected);
  return say(`${about.report}.`);
}

// The toolbar and the help

const message = withAttributes(element("span", "message"), { role: "status" });
const progress = element("span", "progress");
const fileInput = withAttributes(element("input"), { type: "file", accept: ".jsonl", hidden: "" });
const tools = ["next", "add", "search", "undo", "redo", "open", "save", "help"];
const toolbar = element("nav", "actions", ...tools.map((name) => commandButton(name)));
const help = element(
  "dialog",
  "",
  element("header", "", element("h2", "", "Correct the entities, and train on them"), button("Close", () => help.close(), "Esc")),
  element("p", "", "Training learns from every entity of a document that you mark as checked. In the other documents, it learns from the links that you judged."),
  element("table", "", ...Object.values(COMMANDS).map(([, key, , , description]) => element("tr", "", element("td", "", element("kbd", "", key)), element("td", "", description)))),
  element("p", "", "When you save, the page shows the command that trains on the file."),
);

function say(text) {
  const all = sheets.map(({ corrections }) => corrections);
  const links = all.reduce((total, corrections) => total + corrections.links.length, 0);
  const checked = all.filter((corrections) => corrections.checked).length;
  progress.textContent = `${counted(links, "link")} judged · ${checked} of ${counted(all.length, "document")} checked`;
  message.textContent = text;
  document.body.classList.toggle("unsaved", edits.isUnsaved);
  for (const one of toolbar.querySelectorAll("button")) one.disabled = !COMMANDS[one.dataset.command][3]();
}

// Events

function listenTo(target) {
  const light = (over) => target.light(target.mentionOf(over) ?? (target === sheet ? selected : undefined));
  const activate = (over) => {
    const mention = target.mentionOf(over);
    if (mention && mode && target === sheet) mode.click(mention);
    else if (mention) (target.legend.contains(over) ? goTo : select)(target, mention);
    else if (target !== sheet || (target.body.contains(over) && !(mode instanceof EntityChoice))) select(target, undefined);
    return mention;
  };
  for (const node of [target.node, target.legend]) {
    for (const type of ["mouseover", "focusin"]) node.addEventListener(type, (event) => light(event.target));
    for (const type of ["mouseleave", "focusout"]) node.addEventListener(type, () => light(null));
    node.addEventListener("click", (event) => (target.body.contains(event.target) && target.selection()) || activate(event.target));
    node.addEventListener("keydown", (event) => {
      if ((event.key === "Enter" || event.key === " ") && activate(event.target)) event.preventDefault();
    });
  }
  target.body.addEventListener("mousedown", (event) => startDrag(target, event.target));
  // The commands act on the selected mention, so the selection follows the focus.
  target.body.addEventListener("keyup", (event) => event.key === "Tab" && !mode && activate(event.target));
  target.checkbox.addEventListener("change", () => {
    select(target, undefined);
    run("check");
  });
}

// Chromium starts no selection at the edge of an element that takes the focus.
function startDrag(target, from) {
  const marks = [];
  for (let mark = from.closest(".mention"); mark; mark = mark.parentElement.closest(".mention")) marks.push(mark);
  for (const mark of marks) mark.removeAttribute("tabindex");
  const finish = () => {
    for (const mark of marks) mark.tabIndex = 0;
    takeSelection(target);
  };
  // A drag may end anywhere on the page.
  addEventListener("mouseup", finish, { once: true });
}

function takeSelection(target) {
  const stretch = target.selection();
  const [first, last] = stretch ? target.wordsIn(stretch) : [];
  if (!(first <= last)) return;
  select(target, target === sheet ? selected : undefined);
  chooseWords(stretch);
}

function press(event) {
  if (help.open || event.defaultPrevented || event.isComposing) return false;
  const hasControl = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (mode && event.key === "Escape") {
    cancel();
    return true;
  }
  if (mode && !hasControl) return mode.press(event);
  const letter = event.key.toUpperCase();
  if (event.target === mode?.search && "ZY".includes(letter)) return false;
  const typed = hasControl ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${letter}` : letter;
  const name = Object.keys(COMMANDS).find((one) => COMMANDS[one][1] === (KEY_NAMES[typed] ?? typed));
  // Alt with an arrow or a letter is the browser's, but some keyboards need it to type a bracket.
  if (!name || (event.altKey && !"[]/".includes(letter))) return false;
  followScrolling();
  run(name);
  return true;
}

fill(reader, sheets.map(({ node }) => node));
document.body.append(toolbar, reader, aside, element("footer", "", message, progress), help, fileInput);
sheets.forEach(listenTo);
say("");
if (sheet) select(sheet, undefined);
sheet?.loadExplanations();
// So that the keys scroll at once. In a notebook, the focus belongs to the cell.
if (window === top) reader.focus();
reader.addEventListener("scroll", followScrolling);
document.addEventListener("keydown", (event) => press(event) && event.preventDefault());
fileInput.addEventListener("change", () => openSaved(fileInput.files[0]).finally(() => (fileInput.value = "")));
addEventListener("beforeunload", (event) => edits.isUnsaved && event.preventDefault());
