// The two edits that take a second step: choosing an entity, and choosing words.
//
// While a mode lasts, it owns the panel. `press` says whether it has used a key.

const OPTIONS_SHOWN = 30;
const WORDS_A_LINE = 10;

class EntityChoice {
  #place = 0;

  constructor(sheet, mention, question, { choose, cancel }) {
    Object.assign(this, { sheet, mention, choose });
    this.targets = this.#rankTargets();
    this.list = withAttributes(element("ul", "options"), { role: "listbox", id: "options" });
    const label = "Type to search, or click in the text";
    const attributes = { placeholder: label, "aria-label": label, role: "combobox", "aria-controls": "options" };
    this.search = withAttributes(element("input"), attributes);
    this.search.addEventListener("input", () => this.#filter());
    const help = element("p", "hint", "↑ ↓ and Enter choose. ", button("Cancel", cancel, "Esc"));
    fill(sheet.panel, [element("h2", "", question), this.search, help, this.list]);
    this.search.focus({ preventScroll: true });
    this.#filter();
  }

  press({ key, target }) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const chooses = key === "Enter" && target === this.search;
    if (step) this.#point(this.#place + step);
    if (chooses && this.options.length) this.choose(this.options[this.#place]);
    return Boolean(step) || chooses;
  }

  click(mention) {
    if (mention !== this.mention) this.choose(mention);
  }

  close() {
    this.sheet.distinguish("antecedent");
  }

  // The nearest mention of each other entity: the resolver's runners-up, then back, then on.
  #rankTargets() {
    const { sheet, mention } = this;
    const { corrections } = sheet;
    const candidates = sheet.explanations?.mentions[mention.key]?.candidates ?? [];
    const runnersUp = candidates.filter(({ at }) => at).map(({ at }) => corrections.span(...at));
    const place = corrections.mentions.indexOf(mention);
    const others = [...corrections.mentions.slice(0, place).reverse(), ...corrections.mentions.slice(place + 1)];
    const seen = new Set([corrections.chainOf(mention)[0]]);
    return [...runnersUp.filter((span) => corrections.has(span)), ...others].filter((other) => {
      const first = corrections.chainOf(other)[0];
      return !seen.has(first) && seen.add(first);
    });
  }

  #filter() {
    const { sheet } = this;
    const sought = this.search.value.trim().toLowerCase();
    const spellings = (target) => sheet.corrections.chainOf(target).map((one) => sheet.text.quote(one).toLowerCase());
    const having = (test) => this.targets.filter((target) => spellings(target).some(test));
    const matching = sought ? [...having((words) => words === sought), ...having((words) => words.includes(sought))] : this.targets;
    this.options = [...new Set(matching)].slice(0, OPTIONS_SHOWN);
    const items = this.options.map((target, place) => {
      const item = element("li", "", sheet.chip("span", target), sheet.snippet(target));
      item.addEventListener("click", () => this.choose(target));
      return withAttributes(item, { role: "option", id: `option-${place}` });
    });
    fill(this.list, items.length ? items : [element("p", "hint", "No other mention has these words.")]);
    this.#point(0);
  }

  #point(place) {
    this.#place = clamp(place, 0, this.options.length - 1);
    this.list.querySelectorAll("li").forEach((item, number) => {
      item.setAttribute("aria-selected", number === this.#place);
      if (number === this.#place) this.list.scrollTop = item.offsetTop - this.list.clientHeight / 3;
    });
    this.search.setAttribute("aria-activedescendant", `option-${this.#place}`);
    this.sheet.distinguish("antecedent", this.options[this.#place]);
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
    fill(sheet.panel, [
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
