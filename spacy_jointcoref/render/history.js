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
