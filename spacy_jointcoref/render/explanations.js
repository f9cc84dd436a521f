// Shows why the resolver linked a mention as it did: in sentences, with the terms behind a click.

async function unpackExplanations(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function signed(hundredths) {
  return hundredths === null ? "" : (hundredths < 0 ? "−" : "+") + Math.abs(hundredths / 100).toFixed(2);
}

function termTable({ terms, smaller, score }, strings) {
  const rows = terms.map(([number, value]) => [strings[number], value]);
  if (smaller) rows.push([counted(smaller, "smaller term"), rows.reduce((rest, [, value]) => rest - value, score)]);
  const row = ([name, value]) => element("tr", "", element("td", "", name), element("td", value < 0 ? "against" : "for", signed(value)));
  return element("details", "terms", element("summary", "", `The terms of its score, ${signed(score)}`), element("table", "", ...rows.map(row)));
}

function explain(mention, explanations, text) {
  const explanation = explanations?.mentions[mention.key];
  if (!explanation) return [];
  const { strings } = explanations;
  const worded = (sentence) => sentence.replace("{gender}", mention.traits?.match(/feminine|masculine/)?.[0] ?? "of one gender");
  const reason = ([number, value]) => element("li", value < 0 ? "against" : value > 0 && "for", worded(strings[number]));
  const details = (candidate) => {
    const name = candidate.at ? `“${text.quote({ start: candidate.at[0], end: candidate.at[1] })}”` : "Nothing earlier";
    const made = element(
      "details",
      candidate.chosen && "chosen",
      element("summary", "", candidate.chosen ? `Chosen: ${name}` : name),
      candidate.rule !== null && element("p", "", strings[candidate.rule]),
      element("ul", "reasons", ...candidate.reasons.map(reason)),
      termTable(candidate, strings),
    );
    made.open = candidate.chosen;
    return made;
  };
  const isOtherRule = explanation.rule !== null && explanation.rule !== explanation.candidates[0].rule;
  return [
    element("h3", "", "What the model weighed"),
    isOtherRule && element("p", "", `A choice with a higher score was passed over. ${strings[explanation.rule]}`),
    ...explanation.candidates.map(details),
  ];
}
