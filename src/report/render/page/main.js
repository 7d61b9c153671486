// Reads the embedded report and lays out the page.

function embeddedReport() {
  const text = document.getElementById("report").textContent;
  // As a number, a seed above 2^53 would be rounded to one that repeats nothing.
  return JSON.parse(text.replace(/"seed":\s*(\d+)/, '"seed": "$1"'));
}

function reportPage(report) {
  // What one shard does not find may be in the share of another.
  const results = (report.results ?? []).map((each) => (report.shard ? { ...each, gone: [] } : each));
  const name = `atomverify ${report.action ?? "report"}`;
  const subjects = [...new Set(results.map((result) => result.subject))].join(", ");
  document.title = [report.verdict, subjects, name].filter(Boolean).join(" · ");
  return [
    html("header", {},
      html("div", { class: "faint" }, name),
      html("h1", { "data-verdict": report.verdict }, verdictText(report.verdict)),
      html("p", { class: "faint" }, code(report.command)),
      report.error && notice("error", code(report.error)),
      report.complete === false && notice("inconclusive", "The run did not finish."),
      report.reasons?.filter((reason) => !results.some((each) => each.reasons?.includes(reason)))
        .map((reason) => notice("inconclusive", reason)),
      overview(results)),
    benchSection(results),
    results.map(resultSection),
    environmentSection(report, results),
  ];
}

try {
  fill(document.querySelector("main"), {}, reportPage(embeddedReport()));
  unfoldLinkedFinding(location.hash);
  addEventListener("hashchange", () => unfoldLinkedFinding(location.hash));
} catch (error) {
  document.querySelector("main").append(notice("error", `Cannot show this report: ${error.message}`));
}
