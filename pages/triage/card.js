// A candidate beside what it was made from.

const promptsOf = (card) => card.verdict?.prompts ?? card.rows.map((row) => row.prompt);

const differs = (card, prompts) => card.rows.some((row, at) => row.prompt.trim() !== prompts[at].trim());

function describeVerdict(card) {
  const { ruling, reason, prompts } = card.verdict;
  if (ruling === "drop") return `dropped (${reason})`;
  return differs(card, prompts) ? "kept with your edit" : "kept";
}

function cardNotes(card) {
  const notes = [
    card.verdict && `Your ruling: ${describeVerdict(card)}. A new one replaces it, and S leaves it.`,
    card.seedNote && `${card.seedNote} Check that the candidate still belongs.`,
    card.droppedFor && `The filter dropped it. ${card.droppedFor}`,
    card.isItem && "It is an item already. Your ruling counts in the sample, and does not change the item.",
  ].filter(Boolean);
  return notes.length > 0 && el("ul", { className: "notes" }, notes.map((text) => el("li", { className: "note" }, text)));
}

// `boxes` take the place of the candidate's prompts while it is edited.
function cardView(card, meanings, boxes) {
  const prompts = promptsOf(card);
  const hasSeed = card.scenario === null;
  const rows = card.rows.map((row, at) => {
    // The marks are for the words as they were dealt.
    const isEdited = prompts[at] !== row.prompt;
    const origin = passage(!hasSeed ? card.scenario : isEdited ? row.seed : marked(row.marked.seed));
    const candidate = boxes?.[at] ?? passage(isEdited ? prompts[at] : marked(row.marked.prompt));
    const side = (name, title, ...content) => el("div", { className: name }, el("h2", {}, title), ...content);
    return el(
      "div",
      { className: "row" },
      el("p", { className: "tier" }, el("strong", {}, row.tier ? `${row.tier}:` : "No tier"), " ", el("span", { dir: "auto" }, meanings[row.tier])),
      side("origin", hasSeed ? "Seed" : "Scenario", origin, row.seedToday && titled("The seed today", passage(row.seedToday))),
      side("candidate", boxes ? "Edit the candidate" : isEdited ? "Candidate, with your edit" : "Candidate", candidate),
    );
  });
  const fact = (title, text) => text && el("span", {}, el("span", { className: "title" }, `${title}:`), " ", el("bdi", {}, text));
  const category = [card.category, card.description].filter(Boolean).join(". ");
  return [
    cardNotes(card),
    el("p", { className: "facts" }, fact("Strategy", card.strategy), fact("Category", category), rows.length > 1 && fact("Triplet", "One ruling covers all three.")),
    ...rows,
    card.choices.length > 0 && titled("It is asked with these options, which must still fit", passage(card.choices.join("\n"))),
  ].filter(Boolean);
}
