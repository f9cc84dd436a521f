// One document on the screen: its heading, its text and its list of entities.

const SNIPPET_MARGIN = 45;

class Sheet {
  #marksOf = new Map();
  #mentionAt = new WeakMap();
  #drawn = new Map(); // how each mention looks now

  constructor(source, history) {
    this.corrections = new Corrections(source, history);
    this.text = this.corrections.text;
    this.words = source.words.map(([start, end]) => ({ start, end })); // a new mention is whole tokens
    this.blocks = this.text.blocks();
    this.body = fill(element("div", "text"), this.blocks.map((block) => block.node));
    this.legend = withAttributes(element("ul", "entities"), { "aria-label": "Entities" });
    this.checkbox = withAttributes(element("input"), { type: "checkbox" });
    const checked = withAttributes(element("label", "", this.checkbox, "Checked"), { title: "Every entity in this document is right (C)" });
    const heading = element("header", "", element("h1", "", source.id), checked);
    const cells = Object.entries(source.fields).map(([name, value]) => element("span", "", `${name}: `, element("b", "", value)));
    const fields = cells.length > 0 && fill(element("p", "fields"), cells);
    this.node = element("section", "", heading, fields, source.hasKey && this.#tally(), this.body);
    this.refresh();
  }

  refresh() {
    const { corrections } = this;
    corrections.regroup();
    const removed = [...this.#drawn.keys()].filter((mention) => !corrections.has(mention));
    const changed = [...removed, ...corrections.mentions.filter((mention) => !this.#drawn.has(mention))];
    for (const mention of removed) this.#drawn.delete(mention);
    for (const block of this.blocks) {
      const overlaps = (mention) => mention.start < block.end && mention.end > block.start;
      if (!block.node.firstChild || changed.some(overlaps)) this.#drawBlock(block, corrections.mentions.filter(overlaps));
    }
    for (const mention of corrections.mentions) this.#style(mention);
    this.checkbox.checked = corrections.checked;
    fill(this.legend, Array.from(corrections.entities.values(), (chain) => this.#legendItem(chain)));
  }

  async loadExplanations() {
    const packed = this.corrections.source.explanations;
    if (packed) this.explanations = await (this.unpacking ??= unpackExplanations(packed));
  }

  // The mention that an element of the text or of the list of entities stands for.
  mentionOf(target) {
    return this.#mentionAt.get(target?.closest?.(".mention, .entities li"));
  }

  marksOf(mention) {
    return (this.#marksOf.get(mention) ?? []).filter((mark) => this.body.contains(mark));
  }

  // Gives a class to these mentions alone.
  distinguish(className, ...mentions) {
    for (const old of this.#all(`.${className}`)) old.classList.remove(className);
    for (const mark of mentions.flatMap((mention) => this.marksOf(mention))) mark.classList.add(className);
  }

  light(mention) {
    this.distinguish("lit");
    const entity = mention && this.corrections.entityOf(mention);
    for (const one of this.#all(`[data-entity="${entity}"]`)) one.classList.add("lit");
  }

  // A stretch among the words around it, for when it is out of sight.
  snippet(mention) {
    const before = this.text.shown(mention.start - SNIPPET_MARGIN, mention.start);
    const after = this.text.shown(mention.end, mention.end + SNIPPET_MARGIN);
    return element(
      "p",
      "snippet",
      mention.start > SNIPPET_MARGIN ? before.replace(/^\S*\s+/, "…") : before,
      element("b", "", this.text.quote(mention)),
      mention.end + SNIPPET_MARGIN < this.text.length ? after.replace(/\s+\S*$/, "…") : after,
    );
  }

  chip(tag, mention) {
    return this.#colour(element(tag, "chip", this.corrections.nameOf(mention)), mention);
  }

  // The numbers of the first and last word that a stretch of text touches.
  wordsIn({ start, end }) {
    return [countLeading(this.words, (word) => word.end <= start), countLeading(this.words, (word) => word.start < end) - 1];
  }

  // What the user has selected in this text, if anything.
  selection() {
    const selection = getSelection();
    if (selection.isCollapsed || !this.body.contains(selection.getRangeAt(0).startContainer)) return undefined;
    const range = selection.getRangeAt(0);
    const before = new Range();
    before.setStart(this.body, 0);
    const offset = (node, within) => {
      if (!this.body.contains(node)) return this.text.length;
      before.setEnd(node, within);
      return [...before.toString()].length;
    };
    return { start: offset(range.startContainer, range.startOffset), end: offset(range.endContainer, range.endOffset) };
  }

  selectText({ start, end }) {
    const [from, to] = [this.#place(start + 1, -1), this.#place(end, 0)];
    getSelection().setBaseAndExtent(...from, ...to);
    bringIntoSight(getSelection().getRangeAt(0));
  }

  #all(selector) {
    return [this.body, this.legend].flatMap((part) => [...part.querySelectorAll(selector)]);
  }

  // The text node that holds the character before an offset, and the place after it or at it.
  #place(offset, shift) {
    const block = this.blocks[countLeading(this.blocks, (one) => one.end < offset)];
    const walker = document.createTreeWalker(block.node, NodeFilter.SHOW_TEXT);
    let left = offset - block.start;
    while (walker.nextNode()) {
      const letters = [...walker.currentNode.data];
      if (left <= letters.length) return [walker.currentNode, letters.slice(0, left + shift).join("").length];
      left -= letters.length;
    }
  }

  #drawBlock({ start, end, node }, mentions) {
    this.text.draw(node, start, end, mentions, (mention) => {
      const mark = withAttributes(element("span", `mention ${mention.fault ?? ""}`), { role: "button", tabindex: 0 });
      this.#marksOf.set(mention, [...(this.#marksOf.get(mention) ?? []), mark]);
      this.#mentionAt.set(mark, mention);
      this.#drawn.delete(mention);
      return mark;
    });
  }

  #style(mention) {
    const isConfirmed = this.corrections.confirmed.has(mention);
    const look = `${this.corrections.entityOf(mention)} ${isConfirmed}`;
    if (this.#drawn.get(mention) === look) return;
    this.#drawn.set(mention, look);
    for (const mark of this.marksOf(mention)) this.#colour(mark, mention).classList.toggle("confirmed", isConfirmed);
  }

  #colour(node, mention) {
    const entity = this.corrections.entityOf(mention);
    if (entity === ALONE) {
      delete node.dataset.entity;
    } else {
      node.dataset.entity = entity;
      node.style.setProperty("--hue", hueOf(entity));
    }
    return node;
  }

  #legendItem(chain) {
    const item = withAttributes(this.chip("li", chain[0]), { tabindex: 0 });
    item.append(" ", element("small", "", `×${chain.length}`));
    this.#mentionAt.set(item, chain[0]);
    return item;
  }

  #tally() {
    const count = (kind) => this.corrections.mentions.filter((mention) => mention.fault === kind).length;
    const items = ["missed", "wrong", "spurious"].map((kind) => element("span", kind, `${count(kind)} ${kind}`));
    return element("p", "tally", ...items);
  }
}
