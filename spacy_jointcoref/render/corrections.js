// One document's entities and judged links, the edits to them, and their JSON Lines record.
//
// A judged link is only ever the two mentions that an edit names. The entities always agree with
// the judged links, and where they clash, it is the model's guess that gives way. A judgement is
// withdrawn only if a later one contradicts it.

const ALONE = null; // the entity of a mention that is linked to nothing

class Corrections {
  withdrawn = []; // the judgements that the last edit contradicted
  #spans = new Map(); // one object for each extent, with what the resolver said of it
  #entityOf = new Map();
  #links = new Map();
  #steps = new Map(); // the edits so far, by number
  #flags = new Map();
  #resolved; // the entities before any edit
  #namedBy;

  // Each takes the mention that the user acted on, and most take the one that it was compared with.
  #actions = {
    add: (span) => {
      this.#withdraw((link) => link.isOfRemoval && link.subject === span);
      if (this.entityOf(span) === ALONE) this.#assign([span], this.#newEntity());
    },
    same: (mention, target) => this.#join(mention, target),
    different: (mention, other) => this.#part(mention, other),
    move: (mention, target) => {
      this.#withdraw((link) => link.right && link.subject === mention);
      this.#join(mention, target);
    },
    merge: (mention, target) => {
      const chain = this.chainOf(mention);
      this.#withdraw((link) => joins(link, chain, this.chainOf(target)) && !link.right);
      this.#assign(chain, this.#entityFor(target));
      this.#join(mention, target);
    },
    split: (mention, antecedent) => {
      const chain = this.corefer(mention, antecedent) ? this.chainOf(mention) : [];
      this.#part(mention, antecedent);
      const isLater = (other) => inTextOrder(mention, other) < 0;
      const later = chain.filter((other) => isLater(other) && this.#judgedSame(other).every(isLater));
      if (later.length) this.#assign(later, this.#entityFor(mention));
    },
    remove: (mention, partner) => {
      this.#withdraw((link) => link.right && otherEnd(link, mention));
      this.#assign([mention], undefined);
      if (partner) this.#judge(mention, partner, false, true);
    },
    resize: (mention, span) => {
      const links = this.links.filter((link) => otherEnd(link, mention));
      for (const { key } of links) this.history.put(this.#links, key, undefined);
      // A newer model may have the new boundaries already.
      this.#assign(this.#judgedSame(span), this.entityOf(mention) ?? this.#entityFor(span));
      this.#assign([mention], undefined);
      for (const link of links) {
        const ends = [link.subject, otherEnd(link, link.subject)].map((end) => (end === mention ? span : end));
        if (ends[0] !== ends[1]) link.right ? this.#join(...ends) : this.#part(...ends);
      }
      this.#evict(span);
    },
  };

  constructor(source, history) {
    this.source = source;
    this.history = history;
    this.text = new SourceText(source.text);
    for (const facts of source.mentions) this.#entityOf.set(Object.assign(this.span(...facts.at), facts), facts.entity ?? ALONE);
    this.#resolved = new Map(this.#entityOf);
    this.regroup();
    this.#namedBy = new Map(Array.from(this.entities, ([entity, chain]) => [entity, bestName(chain)]));
  }

  span(start, end) {
    const key = `${start},${end}`;
    if (!this.#spans.has(key)) this.#spans.set(key, { start, end, key });
    return this.#spans.get(key);
  }

  // Call this after an undo or a redo.
  regroup() {
    this.mentions = [...this.#entityOf.keys()].sort(inTextOrder);
    this.entities = new Map();
    for (const mention of this.mentions) {
      const entity = this.entityOf(mention);
      if (entity === ALONE) continue;
      if (!this.entities.has(entity)) this.entities.set(entity, []);
      this.entities.get(entity).push(mention);
    }
    const right = this.links.filter((link) => link.right);
    this.confirmed = new Map(right.map((link) => [link.anaphor, link.antecedent]));
  }

  has(span) {
    return this.#entityOf.has(span);
  }

  entityOf(span) {
    return this.#entityOf.get(span) ?? ALONE;
  }

  chainOf(mention) {
    return this.entities.get(this.entityOf(mention)) ?? [mention];
  }

  corefer(a, b) {
    return this.entityOf(a) !== ALONE && this.entityOf(a) === this.entityOf(b);
  }

  get links() {
    return [...this.#links.values()];
  }

  get checked() {
    return this.#flags.has("checked");
  }

  // The resolver's name for it, unless the mention that gave the name may have left.
  nameOf(mention) {
    const [entity, best] = [this.entityOf(mention), bestName(this.chainOf(mention))];
    return (this.#namedBy.get(entity) === best && this.source.names[entity]) || this.text.quote(best);
  }

  // Two mentions of one entity that overlap in part, which no corpus can hold.
  findCrossing() {
    for (const chain of this.entities.values()) {
      let holders = [];
      for (const mention of chain) {
        holders = holders.filter((holder) => holder.end > mention.start);
        if (holders.at(-1)?.end < mention.end) return [holders.at(-1), mention];
        holders.push(mention);
      }
    }
    return undefined;
  }

  // The one that the user confirmed, or else the resolver's choice, or else the nearest.
  antecedentOf(mention) {
    const chosen = mention.antecedent && this.span(...mention.antecedent);
    const stands = chosen && this.corefer(chosen, mention) && inTextOrder(chosen, mention) < 0;
    return this.confirmed.get(mention) ?? (stands ? chosen : lastBefore(this.chainOf(mention), mention));
  }

  partnerOf(mention) {
    return this.antecedentOf(mention) ?? this.chainOf(mention)[1];
  }

  apply(action, mention, other) {
    const chains = [mention, other].map((one) => this.chainOf(one)).filter((chain) => chain.length > 1);
    this.withdrawn = [];
    this.history.put(this.#steps, this.#steps.size, [action, ...[mention, other].filter(Boolean).map(extentOf)]);
    this.#actions[action](mention, other);
    this.regroup();
    const lone = chains.flat().filter((one) => this.entities.get(this.entityOf(one))?.length === 1);
    if (!lone.length) return;
    this.#assign(lone, ALONE);
    this.regroup();
  }

  setChecked(checked) {
    this.history.put(this.#flags, "checked", checked || undefined);
  }

  toRecord() {
    const mentionRecord = ({ start, end }) => ({ start, end, text: this.text.slice(start, end) });
    return {
      id: this.source.id,
      text: this.source.text,
      turns: this.source.turns,
      entities: Array.from(this.entities, ([id, chain]) => ({
        id,
        name: this.nameOf(chain[0]),
        mentions: chain.map(mentionRecord),
      })),
      checked: this.checked,
      links: this.links
        .sort((a, b) => inTextOrder(a.anaphor, b.anaphor) || inTextOrder(a.antecedent, b.antecedent))
        .map((link) => ({ antecedent: extentOf(link.antecedent), anaphor: extentOf(link.anaphor), right: link.right })),
      edits: [...this.#steps.values()],
    };
  }

  // Makes a record's edits again. Its other entities may be an older model's, so only a checked
  // record's are taken.
  restore({ entities, links, edits = [], checked }) {
    for (const map of [this.#links, this.#steps, this.#entityOf]) {
      for (const key of [...map.keys()]) this.history.put(map, key, this.#resolved.get(key));
    }
    for (const [mention, entity] of this.#resolved) this.history.put(this.#entityOf, mention, entity);
    this.regroup();
    const spans = (...extents) => extents.map((extent) => this.span(...extent));
    for (const [action, ...extents] of edits) this.apply(action, ...spans(...extents));
    // What a merge takes back depends on the model's entities, so the saved judgements decide.
    const saved = new Map(links.map((link) => [`${link.antecedent} ${link.anaphor}`, link]));
    this.#withdraw((link) => saved.get(link.key)?.right !== link.right);
    for (const [key, link] of saved) {
      if (!this.#links.has(key)) this.apply(link.right ? "same" : "different", ...spans(link.anaphor, link.antecedent));
    }
    if (checked) {
      this.#assign(this.mentions, ALONE);
      for (const { id, mentions } of entities) this.#assign(mentions.map(({ start, end }) => this.span(start, end)), id);
    }
    this.setChecked(checked);
    this.regroup();
    // Another model may have given a mention other boundaries.
    for (let crossing; (crossing = this.findCrossing()); this.regroup()) {
      const [stray, kept] = crossing.map((one) => this.#judgedSame(one)).sort((a, b) => a.length - b.length);
      if (stray.includes(kept[0])) break;
      this.#separate(stray);
    }
  }

  // Whether `restore` can read a record.
  isSound({ entities, links, edits = [] }) {
    const isExtent = ([start, end]) => [start, end].every(Number.isInteger) && start >= 0 && start < end && end <= this.text.length;
    const isEdit = ([action, ...extents]) =>
      Object.hasOwn(this.#actions, action) && extents.length >= (["add", "remove"].includes(action) ? 1 : 2) && extents.every(isExtent);
    return (
      entities.every(({ id, mentions }) => Number.isInteger(id) && mentions.every(({ start, end }) => isExtent([start, end]))) &&
      links.every((link) => isExtent(link.antecedent) && isExtent(link.anaphor)) &&
      edits.every(isEdit)
    );
  }

  // The mention, and all that right links tie to it without passing through `avoided`.
  #judgedSame(mention, avoided) {
    const [group, right] = [new Set([mention]), this.links.filter((link) => link.right)];
    for (const member of group) {
      for (const other of right.map((link) => otherEnd(link, member))) if (other && other !== avoided) group.add(other);
    }
    return [...group];
  }

  #join(mention, target) {
    const group = this.#judgedSame(mention);
    const others = this.#judgedSame(target);
    this.#withdraw((link) => !link.right && joins(link, group, others));
    this.#assign(group, this.#entityFor(target));
    this.#judge(mention, target, true);
    this.#evict(mention);
  }

  #part(mention, other) {
    const others = this.#judgedSame(other, mention);
    this.#withdraw((link) => link.right && joins(link, [mention], others));
    if (this.corefer(mention, other)) this.#separate(this.#judgedSame(mention));
    this.#judge(mention, other, false);
  }

  // Takes out of a mention's entity whatever was judged to differ from another part of it.
  #evict(mention) {
    const group = this.#judgedSame(mention);
    for (const link of this.links) {
      if (link.right || !this.corefer(link.antecedent, link.anaphor)) continue;
      this.#separate(this.#judgedSame(group.includes(link.anaphor) ? link.antecedent : link.anaphor));
    }
  }

  #separate(group) {
    this.#assign(group, group.length > 1 ? this.#newEntity() : ALONE);
  }

  #newEntity() {
    return [...this.#namedBy.keys(), ...this.#entityOf.values()].reduce((most, entity) => Math.max(most, entity), 0) + 1;
  }

  #entityFor(mention) {
    if (this.entityOf(mention) === ALONE) this.#assign([mention], this.#newEntity());
    return this.entityOf(mention);
  }

  #assign(mentions, entity) {
    for (const mention of mentions) this.history.put(this.#entityOf, mention, entity);
  }

  #withdraw(isContradicted) {
    for (const link of this.links.filter(isContradicted)) {
      this.history.put(this.#links, link.key, undefined);
      this.withdrawn.push(link);
    }
  }

  #judge(subject, other, right, isOfRemoval = false) {
    const [antecedent, anaphor] = [subject, other].sort(inTextOrder);
    const key = `${antecedent.key} ${anaphor.key}`;
    if (!this.#links.has(key)) this.history.put(this.#links, key, { key, antecedent, anaphor, subject, right, isOfRemoval });
  }
}

function extentOf({ start, end }) {
  return [start, end];
}

function otherEnd({ antecedent, anaphor }, mention) {
  return mention === antecedent ? anaphor : mention === anaphor && antecedent;
}

function joins({ antecedent, anaphor }, some, others) {
  return (some.includes(antecedent) && others.includes(anaphor)) || (some.includes(anaphor) && others.includes(antecedent));
}

function lastBefore(mentions, mention) {
  return mentions[countLeading(mentions, (other) => inTextOrder(other, mention) < 0) - 1];
}

function bestName(chain) {
  const isKind = (mention, kind) => mention.traits?.startsWith(kind);
  return chain.find((one) => isKind(one, "name")) ?? chain.find((one) => !isKind(one, "pronoun")) ?? chain[0];
}
