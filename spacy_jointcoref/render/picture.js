"use strict";

// A block, so that no name reaches the window that shows the page.
{
  const FEATURES_SHOWN = 6;
  const FAULTS = {
    missed: "Missed link.",
    wrong: "Wrong link.",
    spurious: "Spurious link: the key links it to nothing earlier.",
  };

  // The document's words only ever reach the page as text nodes.
  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
  }

  function signed(value) {
    return value === null ? "" : (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2);
  }

  function featureTable(features) {
    const row = ([name, value]) =>
      element("tr", "", element("td", "", name), element("td", value < 0 ? "against" : "for", signed(value)));
    const table = element("table", "", ...features.slice(0, FEATURES_SHOWN).map(row));
    const rest = features.slice(FEATURES_SHOWN);
    if (rest.length) {
      const button = element("button", "", "more");
      const sum = row([button, rest.reduce((total, [, value]) => total + value, 0)]);
      button.addEventListener("click", () => sum.replaceWith(...rest.map(row)));
      table.append(sum);
    }
    return table;
  }

  function candidateDetails(candidate) {
    const name = candidate.text === null ? "a new entity" : `“${candidate.text}”`;
    const score = element("span", "", signed(candidate.score));
    const summary = element("summary", "", candidate.chosen ? `Chosen: ${name}` : name, score);
    const details = element("details", candidate.chosen ? "chosen" : "", summary);
    if (candidate.constraint) summary.append(element("p", "hint", candidate.constraint));
    details.append(featureTable(candidate.features));
    details.open = candidate.chosen;
    return details;
  }

  function describe(facts) {
    const parts = [element("h2", "", `“${facts.text}”`)];
    const say = (text, className) => parts.push(element("p", className, text));
    if (facts.traits) say(facts.traits.join(" · "), "hint");
    say(facts.entity ? `${facts.entity}, with confidence ${facts.confidence.toFixed(2)}` : "In no cluster.");
    if (facts.fault) say(FAULTS[facts.fault] + (facts.key ? ` The key links it to “${facts.key}”.` : ""));
    if (facts.constraint) say(`Decided by a constraint: ${facts.constraint}`);
    return parts.concat((facts.candidates || []).map(candidateDetails));
  }

  function enliven(section) {
    const marks = JSON.parse(section.querySelector("script").textContent);
    let selected = null;

    function give(className, selector) {
      for (const old of section.querySelectorAll(`.${className}`)) old.classList.remove(className);
      if (selector) for (const one of section.querySelectorAll(selector)) one.classList.add(className);
    }

    function light(target) {
      const entity = (target?.closest(".mention, [data-entity]") ?? selected)?.dataset.entity;
      give("lit", entity && `[data-entity="${entity}"]`);
    }

    function select(target) {
      const listed = target.closest(".entities li");
      const mention = listed
        ? section.querySelector(`.mention[data-entity="${listed.dataset.entity}"]`)
        : target.closest(".mention");
      if (!mention) return false;
      if (listed) mention.scrollIntoView({ block: "nearest" });
      const facts = marks[mention.dataset.mark];
      const antecedent = facts.candidates?.find((candidate) => candidate.chosen)?.at;
      selected = mention;
      give("selected", `[data-mark="${mention.dataset.mark}"]`);
      give("antecedent", antecedent && `[data-at="${antecedent}"]`);
      light(mention);
      section.querySelector(".panel").replaceChildren(...describe(facts));
      return true;
    }

    for (const type of ["mouseover", "focusin"]) section.addEventListener(type, (event) => light(event.target));
    for (const type of ["mouseleave", "focusout"]) section.addEventListener(type, () => light(null));
    section.addEventListener("click", (event) => select(event.target));
    section.addEventListener("keydown", (event) => {
      if ((event.key === "Enter" || event.key === " ") && select(event.target)) event.preventDefault();
    });
  }

  document.querySelectorAll("section").forEach(enliven);
}
