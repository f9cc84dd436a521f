// The commands that take a second step: choosing an entity, a place in the documents, or words.
//
// While a mode lasts, it owns the panel. `press` says whether it has used a key.

const OPTIONS_SHOWN = 30;
const WORDS_A_LINE = 10;

// A list to search. A subclass gives `matching(sought)` and `draw(option)`, and then calls `filter`.
class Choice {
  #place = 0;

  constructor(question, label, { choose, cancel }) {
    Object.assign(this, { choose, cancel });
    this.list = withAttributes(element("ul", "options"), { role: "listbox", id: "options" });
    const attributes = { placeholder: label, "aria-label": label, role: "combobox", "aria-controls": "options" };
    this.search = withAttributes(element("input"), attributes);
    this.search.addEventListener("input", () => this.filter());
    const help = element("p", "hint", "↑ ↓ and Enter choose. ", button("Cancel", cancel, "Esc"));
    showInPanel([element("h2", "", question), this.search, help, this.list]);
    this.search.focus({ preventScroll: true });
  }

  press({ key, target }) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const chooses = key === "Enter" && target === this.search;
    if (step) this.point(this.#place + step);
    if (chooses && this.options.length) this.choose(this.options[this.#place]);
    return Boolean(step) || chooses;
  }

  filter() {
    this.options = this.matching(this.search.value.trim().toLowerCase()).slice(0, OPTIONS_SHOWN);
    const items = this.options.map((option, place) => {
      const item = element("li", "", ...this.draw(option));
      item.addEventListener("click", () => this.choose(option));
      return withAttributes(item, { role: "option", id: `option-${place}` });
    });
    fill(this.list, items.length ? items : [element("p", "hint", "Nothing has these words.")]);
    this.point(0);
  }

  point(place) {
    this.#place = clamp(place, 0, this.options.length - 1);
    this.list.querySelectorAll("li").forEach((item, number) => {
      item.setAttribute("aria-selected", number === this.#place);
      if (number === this.#place) this.list.scrollTop = item.offsetTop - this.list.clientHeight / 3;
    });
    this.search.setAttribute("aria-activedescendant", `option-${this.#place}`);
    return this.options[this.#place];
  }
}

class EntityChoice extends Choice {
  constructor(sheet, mention, question, actions) {
    super(question, "Type to search, or click in the text", actions);
    Object.assign(this, { sheet, mention });
    this.targets = this.#rankTargets();
    this.filter();
  }

  click(mention) {
    if (mention !== this.mention) this.choose(mention);
  }

  close() {
    this.sheet.distinguish("antecedent");
  }

  // Of each entity, a mention with the words that were typed: that is the one that the user judges.
  matching(sought) {
    if (!sought) return this.targets;
    const { corrections, text } = this.sheet;
    const having = (test) =>
      this.targets.map((target) => [target, ...corrections.chainOf(target)].find((one) => test(text.quote(one).toLowerCase())));
    const found = [...having((words) => words === sought), ...having((words) => words.includes(sought))];
    return this.#oneOfEachEntity(found.filter(Boolean));
  }

  draw(target) {
    return [this.sheet.chip("span", target), this.sheet.snippet(target)];
  }

  point(place) {
    this.sheet.distinguish("antecedent", super.point(place));
  }

  // The nearest mention of each other entity: the resolver's runners-up, then back, then on.
  #rankTargets() {
    const { sheet, mention } = this;
    const { corrections } = sheet;
    const candidates = sheet.explanations?.mentions[mention.key]?.candidates ?? [];
    const runnersUp = candidates.filter(({ at }) => at).map(({ at }) => corrections.span(...at));
    const place = corrections.mentions.indexOf(mention);
    const others = [...corrections.mentions.slice(0, place).reverse(), ...corrections.mentions.slice(place + 1)];
    return this.#oneOfEachEntity([mention, ...runnersUp.filter((span) => corrections.has(span)), ...others]).slice(1);
  }

  #oneOfEachEntity(mentions) {
    const seen = new Set();
    return mentions.filter((mention) => {
      const [first] = this.sheet.corrections.chainOf(mention);
      return !seen.has(first) && seen.add(first);
    });
  }
}

// Its options are documents, by their name or other columns, and then stretches of their texts.
class PlaceChoice extends Choice {
  constructor(sheets, actions) {
    super("Search the documents", "A name, a cell or some words", actions);
    this.sheets = sheets;
    this.filter();
  }

  click() {
    this.cancel();
  }

  matching(sought) {
    const cells = ({ corrections: { source } }) => [source.id, ...Object.values(source.fields)].map((cell) => cell.toLowerCase());
    const having = (test) => this.sheets.filter((owner) => cells(owner).some(test));
    const named = new Set([...having((cell) => cell === sought), ...having((cell) => cell.includes(sought))]);
    const places = Array.from(named, (owner) => ({ owner }));
    for (const owner of sought ? this.sheets : []) {
      places.push(...owner.text.find(sought, OPTIONS_SHOWN - places.length).map((stretch) => ({ owner, stretch })));
    }
    return places;
  }

  draw({ owner, stretch }) {
    const { id, fields } = owner.corrections.source;
    const about = [...Object.values(fields), owner.text.quote({ start: 0, end: 200 })].join(" · ");
    return [element("b", "", id), stretch ? owner.snippet(stretch) : element("p", "snippet", about)];
  }
}

class WordChoice {
  constructor(sheet, words, mention, actions) {
    Object.assign(this, { sheet, mention, actions });
    this.#select(...words);
  }

  press({ key, shiftKey, target }) {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -WORDS_A_LINE, ArrowDown: WORDS_A_LINE }[key];
    const adds = key.toLowerCase() === "a" || (key === "Enter" && !target.closest("button"));
    const resizes = key.toLowerCase() === "b" && this.#overlapsMention;
    if (step && shiftKey) this.#select(this.anchor, this.moving + step);
    else if (step) this.#select(this.anchor + step, this.anchor + step);
    else if (adds) this.actions.add(this.span);
    else if (resizes) this.actions.resize(this.span);
    return Boolean(step) || adds || resizes;
  }

  click() {
    this.actions.cancel();
  }

  close() {
    getSelection().removeAllRanges();
  }

  get #overlapsMention() {
    const { mention, span } = this;
    return Boolean(mention) && mention !== span && mention.start < span.end && span.start < mention.end;
  }

  #select(anchor, moving) {
    const { sheet, actions } = this;
    [this.anchor, this.moving] = [anchor, moving].map((number) => clamp(number, 0, sheet.words.length - 1));
    const [first, last] = [Math.min(this.anchor, this.moving), Math.max(this.anchor, this.moving)];
    this.span = sheet.corrections.span(sheet.words[first].start, sheet.words[last].end);
    sheet.selectText(this.span);
    const resize = () => actions.resize(this.span);
    showInPanel([
      element("h2", "", `“${sheet.text.quote(this.span)}”`),
      element("p", "hint", "The arrow keys move to another word. With Shift, they select more words or fewer."),
      element(
        "p",
        "actions",
        button("Add as a mention", () => actions.add(this.span), "Enter"),
        this.#overlapsMention && button(`Use in place of “${sheet.text.quote(this.mention)}”`, resize, "B"),
        button("Cancel", actions.cancel, "Esc"),
      ),
    ]);
  }
}
