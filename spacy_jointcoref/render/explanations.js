// Shows why the resolver linked a mention as it did.

const FEATURES_SHOWN = 6;

async function unpackExplanations(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function signed(hundredths) {
  return hundredths === null ? "" : (hundredths < 0 ? "−" : "+") + Math.abs(hundredths / 100).toFixed(2);
}

function featureTable(candidate, featureNames) {
  const sum = (features) => features.reduce((total, [, value]) => total + value, 0);
  const row = ([name, value]) =>
    element("tr", "", element("td", "", name), element("td", value < 0 ? "against" : "for", signed(value)));
  const features = candidate.features.map((number, rank) => [featureNames[number], candidate.values[rank]]);
  if (candidate.smaller) features.push([counted(candidate.smaller, "smaller feature"), candidate.score - sum(features)]);
  const table = element("table", "", ...features.slice(0, FEATURES_SHOWN).map(row));
  const rest = features.slice(FEATURES_SHOWN);
  if (rest.length) {
    const more = row([button("more", () => more.replaceWith(...rest.map(row))), sum(rest)]);
    table.append(more);
  }
  return table;
}

function explain(mention, explanations, text) {
  const explanation = explanations?.mentions[mention.key];
  if (!explanation) return [];
  const details = (candidate) => {
    const name = candidate.at ? `“${text.quote({ start: candidate.at[0], end: candidate.at[1] })}”` : "a new entity";
    const summary = element(
      "summary",
      "",
      candidate.chosen ? `Chosen: ${name}` : name,
      element("span", "", signed(candidate.score)),
      candidate.constraint && element("p", "hint", `Constraint: ${candidate.constraint}`),
    );
    const made = element("details", candidate.chosen && "chosen", summary, featureTable(candidate, explanations.features));
    made.open = candidate.chosen;
    return made;
  };
  return [
    element("h3", "", "How the model scored its choices"),
    explanation.constraint && element("p", "", `Decided by a constraint: ${explanation.constraint}`),
    ...explanation.candidates.map(details),
  ];
}
