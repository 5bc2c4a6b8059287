// First the prompt alone: which tier is it?

function keyed(key, label, act, className = "") {
  const made = button([el("kbd", { ariaHidden: "true" }, key), " ", label], act, className);
  return Object.assign(made, { ariaKeyShortcuts: key });
}

class TierStep {
  task = "Which tier is this prompt?";

  constructor(step, data, queue) {
    const tiers = Object.keys(data.meanings);
    const give = (tier) => queue.send("tier", { token: step.token, tier }, () => `you said ${tier}`);
    const choices = step.choices.map((choice, at) => `\n${String.fromCharCode(65 + at)}. ${choice}`);
    this.body = [Object.assign(passage(step.prompt, choices.length > 0 && "\n", choices), { className: "passage alone" })];
    const buttons = tiers.map((tier, at) => {
      const made = keyed(String(at + 1), el("strong", {}, tier), () => give(tier), "choice");
      made.append(el("small", { dir: "auto" }, data.meanings[tier]));
      return made;
    });
    this.controls = [el("div", { className: "choices", role: "group", ariaLabel: "Tiers" }, buttons)];
    this.keys = Object.fromEntries(tiers.map((tier, at) => [at + 1, () => give(tier)]));
  }
}
