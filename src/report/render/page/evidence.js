// What a verdict rests on, and what it leaves out.

/** For reports without `evidence_text`: "calls: 19,860" for each of an engine's counts. */
function evidenceCounts(evidence = {}) {
  const countText = ([name, value]) => (name === "seconds"
    ? `time: ${timeText(value)}`
    : `${name.replaceAll("_", " ")}: ${grouped(value)}`);
  return Object.entries(evidence).map(([label, counts]) => ({
    label,
    text: Object.entries(counts).filter(([, value]) => typeof value === "number")
      .map(countText).join(", "),
  }));
}

function evidenceTopic(result) {
  return topic("Evidence", result.evidence_text ?? evidenceCounts(result.evidence),
    (rows) => facts(rows.map(({ label, text }) => [label, withWholeLineNumbers(text)])));
}

function notCoveredTopic(result) {
  return topic("Not covered", result.not_covered, (gaps) => gaps.map(
    ({ engine, entries, why }) => html("div", { class: "warning" },
      html("p", {}, entriesText(entries), " ",
        html("span", { class: "faint" }, engine === "all" ? "by any engine" : `by ${engine}`)),
      aside(why))));
}
