// What a verdict rests on, and what it leaves out.

function evidenceTopic(result) {
  return topic("Evidence", result.evidence_text,
    (rows) => facts(rows.map(({ label, text }) => [label, withWholeLineNumbers(text)])));
}

function notCoveredTopic(result) {
  return topic("Not covered", result.not_covered, (gaps) => gaps.map(
    ({ engine, entries, why }) => html("div", { class: "warning" },
      html("p", {}, entriesText(entries), " ",
        html("span", { class: "faint" }, engine === "all" ? "by any engine" : `by ${engine}`)),
      aside(why))));
}
