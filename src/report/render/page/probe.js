// What `verify probe` adds to a result: the side taken where platforms may differ.

function probeAnswer({ side, entries, shown_by: shownBy }) {
  return [html("strong", {}, side), [
    html("div", {}, entriesText(entries)),
    shownBy && html("code", { class: "faint" }, shownBy),
  ]];
}

function probeTopic(result) {
  return topic("Where platforms may differ", result.probe, (policies) => policies.map(
    ({ policy, question, answers }) => html("div", { class: "policy" },
      html("h4", {}, policy, " ", html("span", { class: "faint" }, question)),
      answers?.length > 0
        ? facts(answers.map(probeAnswer))
        : aside("No selected operation answers this."))));
}

/** The order that each operation keeps; a gate's claims are among its evidence. */
function ordersTopic(result) {
  const byAnswer = new Map();
  for (const { entry, state, keeps, relaxed_if_unchanged: onlyIfWrites } of result.orders ?? []) {
    if (state === "probed") {
      const answer = onlyIfWrites ? `${keeps}, if it writes` : keeps;
      byAnswer.set(answer, [...(byAnswer.get(answer) ?? []), entry]);
    }
  }
  return topic("The strongest order seen", [...byAnswer],
    (answers) => facts(answers.map(([side, entries]) => probeAnswer({ side, entries }))));
}
