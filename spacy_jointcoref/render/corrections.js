// One document's entities and judged links, the edits to them, and their JSON Lines record.
//
// A document that is not checked is trained on by its links alone, so every edit also states the
// links that it implies. A link that a later edit contradicts is withdrawn.

// Every change goes through `put`, so that an edit can be played in either direction.
class EditHistory {
  done = [];
  undone = [];
  saved = undefined;
  #changes = null;

  // An edit that returns false is taken back, and leaves no trace.
  record(about, edit) {
    const changes = (this.#changes = []);
    if (edit() === false) {
      EditHistory.#revert(changes);
    } else if (changes.length) {
      this.done.push({ ...about, changes });
      this.undone = [];
    }
  }

  // Undefined deletes the key.
  put(map, key, value) {
    if (map.get(key) === value) return;
    this.#changes.push({ map, key, before: map.get(key), after: value });
    EditHistory.#write(map, key, value);
  }

  undo() {
    const edit = this.done.pop();
    if (edit) this.undone.push(edit);
    EditHistory.#revert(edit?.changes ?? []);
    return edit;
  }

  redo() {
    const edit = this.undone.pop();
    if (edit) this.done.push(edit);
    for (const { map, key, after } of edit?.changes ?? []) EditHistory.#write(map, key, after);
    return edit;
  }

  markSaved() {
    this.saved = this.done.at(-1);
  }

  get isUnsaved() {
    return this.done.at(-1) !== this.saved;
  }

  static #revert(changes) {
    for (const { map, key, before } of changes.toReversed()) EditHistory.#write(map, key, before);
  }

  static #write(map, key, value) {
    if (value === undefined) map.delete(key);
    else map.set(key, value);
  }
}

const ALONE = null; // the entity of a mention that is linked to nothing

class Corrections {
  #spans = new Map(); // one object for each extent, with what the resolver said of it
  #entityOf = new Map();
  #links = new Map();
  #flags = new Map();
  #lastEntity = 0;
  #namedBy;

  constructor(source, history) {
    this.source = source;
    this.history = history;
    this.text = new SourceText(source.text);
    for (const facts of source.mentions) {
      this.#entityOf.set(Object.assign(this.span(...facts.at), facts), facts.entity ?? ALONE);
      this.#lastEntity = Math.max(this.#lastEntity, facts.entity ?? 0);
    }
    this.regroup();
    this.#namedBy = new Map(Array.from(this.entities, ([entity, chain]) => [entity, bestName(chain)]));
  }

  span(start, end) {
    const key = `${start},${end}`;
    if (!this.#spans.has(key)) this.#spans.set(key, { start, end, key });
    return this.#spans.get(key);
  }

  // Call this after an edit, an undo or a redo.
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

  confirm(mention) {
    this.#judge(this.antecedentOf(mention), mention, true);
  }

  unlink(mention) {
    this.#leave(mention, ALONE);
  }

  remove(mention) {
    this.#leave(mention, undefined);
  }

  // A mention that the user adds is an entity from the start, so it is saved even if left alone.
  add(span) {
    if (!this.has(span)) this.#assign([span], ++this.#lastEntity);
  }

  move(mention, target) {
    if (!this.corefer(mention, target)) this.#leave(mention, this.#entityFor(target));
    this.#judge(target, mention, true);
  }

  merge(mention, target) {
    const chains = [this.chainOf(mention), this.chainOf(target)];
    const [earlier, later] = chains.sort((a, b) => inTextOrder(a[0], b[0]));
    this.#assign(later, this.#entityFor(earlier[0]));
    this.#judge(target, mention, true);
    // This is the link that the resolver missed.
    if (later[0] !== mention && later[0] !== target) this.#judge(lastBefore(earlier, later[0]), later[0], true);
  }

  split(mention) {
    const [chain, antecedent] = [this.chainOf(mention), this.antecedentOf(mention)];
    const later = chain.slice(chain.indexOf(mention));
    this.#assign(later, later.length > 1 ? ++this.#lastEntity : ALONE);
    this.#judge(antecedent, mention, false);
    this.#dissolveIfAlone(chain.slice(0, -later.length));
  }

  resize(mention, span) {
    if (span === mention) return;
    const partner = this.partnerOf(mention);
    const links = this.links.filter((link) => link.antecedent === mention || link.anaphor === mention);
    this.#assign([span], this.entityOf(mention) ?? ++this.#lastEntity);
    this.#assign([mention], undefined);
    for (const link of links) {
      this.history.put(this.#links, link.key, undefined);
      this.#judge(link.antecedent === mention ? link.anaphor : link.antecedent, span, link.right);
    }
    if (partner) this.#judge(partner, span, true);
  }

  setChecked(checked) {
    this.history.put(this.#flags, "checked", checked || undefined);
  }

  toRecord() {
    const mentionRecord = ({ start, end }) => ({ start, end, text: this.text.slice(start, end) });
    const extent = ({ start, end }) => [start, end];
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
        .map((link) => ({ antecedent: extent(link.antecedent), anaphor: extent(link.anaphor), right: link.right })),
    };
  }

  // Takes up the work in a record that `toRecord` made.
  restore(record) {
    for (const link of this.links) this.history.put(this.#links, link.key, undefined);
    this.#assign(this.mentions, ALONE);
    for (const { id, mentions } of record.entities) {
      this.#lastEntity = Math.max(this.#lastEntity, id);
      this.#assign(mentions.map(({ start, end }) => this.span(start, end)), id);
    }
    for (const { antecedent, anaphor, right } of record.links) {
      this.#judge(this.span(...antecedent), this.span(...anaphor), right);
    }
    this.setChecked(record.checked);
  }

  #leave(mention, entity) {
    const [chain, partner] = [this.chainOf(mention), this.partnerOf(mention)];
    this.#assign([mention], entity);
    if (partner) this.#judge(partner, mention, false);
    this.#dissolveIfAlone(chain.filter((other) => other !== mention));
  }

  #dissolveIfAlone(chain) {
    if (chain.length === 1) this.#assign(chain, ALONE);
  }

  #entityFor(mention) {
    if (this.entityOf(mention) === ALONE) this.#assign([mention], ++this.#lastEntity);
    return this.entityOf(mention);
  }

  #assign(mentions, entity) {
    for (const mention of mentions) this.history.put(this.#entityOf, mention, entity);
    for (const link of this.links) {
      if (link.right !== this.corefer(link.antecedent, link.anaphor)) this.history.put(this.#links, link.key, undefined);
    }
  }

  #judge(one, other, right) {
    const [antecedent, anaphor] = [one, other].sort(inTextOrder);
    const key = `${antecedent.key} ${anaphor.key}`;
    const isNew = one !== other && this.#links.get(key)?.right !== right;
    if (isNew && right === this.corefer(one, other)) this.history.put(this.#links, key, { key, antecedent, anaphor, right });
  }
}

function lastBefore(mentions, mention) {
  return mentions[countLeading(mentions, (other) => inTextOrder(other, mention) < 0) - 1];
}

function bestName(chain) {
  const isKind = (mention, kind) => mention.traits?.startsWith(kind);
  return chain.find((one) => isKind(one, "name")) ?? chain.find((one) => !isKind(one, "pronoun")) ?? chain[0];
}
