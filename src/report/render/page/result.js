// One subject on one backend. Each part draws nothing if the report lacks its fields.

function emulationNotice({ emulated, interpreted, architecture }) {
  if (interpreted) {
    return notice("inconclusive", html("strong", {}, `Interpreted as ${architecture} PTX. `),
      "This ran on the CPU. It does not show what ptxas and a card make of the PTX.");
  }
  return emulated && notice("inconclusive",
    html("strong", {}, architecture ? `Emulated as ${architecture}. ` : "Emulated. "),
    "This ran on the CPU. It speaks of the header's logic, never of hardware.");
}

function resultSection(result, index) {
  const scope = resultAnchor(index);
  return html("section", { id: scope },
    html("div", { class: "heading" },
      html("h2", {}, result.subject, " ", html("span", { class: "faint" }, whereText(result))),
      badge(verdictOf(result)), emulatedTag(result)),
    emulationNotice(result),
    result.error && notice("error", code(result.error)),
    result.reasons?.map((reason) =>
      notice(result.verdict === "unavailable" ? "unavailable" : "inconclusive", reason)),
    result.skipped && aside("A skipped backend has no effect on the verdict."),
    caseTiles(result),
    result.meaning && html("p", {}, result.meaning),
    matrixTopics(result, scope),
    probeTopic(result),
    ordersTopic(result),
    replaysTopic(result),
    findingsTopic(result, scope),
    goneTopic(result),
    staleReadsTopic(result, scope),
    racesTopic(result),
    notCoveredTopic(result),
    linesTopic(result),
    evidenceTopic(result));
}
