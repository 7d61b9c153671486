// What `verify bench` measured: for each operation and type, all subjects side by side.

/** One series for each measured entry. A subject's form keeps its look from chart to chart. */
function benchSeries(results) {
  const measured = results.filter((result) => result.bench?.length > 0);
  const placesDiffer = new Set(measured.map(whereText)).size > 1;
  const looks = new Map();
  return measured.flatMap((result, index) => {
    const subject = placesDiffer ? titleText(result) : result.subject;
    const byTitle = groupBy(result.bench, ({ entry }) => entriesText([entry]));
    return [...byTitle].flatMap(([title, forms]) => forms.map(({ entry, points }, form) => {
      const key = `${index} ${form}`;
      looks.set(key, looks.get(key) ?? looks.size);
      return {
        title, result, look: looks.get(key),
        name: forms.length > 1 ? `${subject}, line ${entry.line}` : subject,
        points: [...points].sort((a, b) => a.addresses - b.addresses),
      };
    }));
  });
}

function benchLegend(series) {
  return html("ul", { class: "legend" }, series.map(({ name, look, result }) => html("li", {},
    swatch(look),
    html("div", {},
      html("div", { class: "heading" }, name, badge(result.verdict), emulatedTag(result)),
      html("div", { class: "faint small" },
        result.cases?.map((each) => `case ${each.case}: ${each.verdict}`).join(", "))))));
}

function benchTable(series) {
  return table(
    ["Subject", "Verdict", "Addresses", "Threads", "Calls", "Median", "Spread", "Calls per second"],
    series.flatMap(({ name, result, points }) => points.map((point, index) => [
      index === 0 && [name, " ", emulatedTag(result)], index === 0 && badge(result.verdict),
      grouped(point.addresses), grouped(point.threads), grouped(point.calls),
      timeText(point.median_seconds),
      `${timeText(point.min_seconds)} to ${timeText(point.max_seconds)}`,
      rateText(point.calls_per_second ?? 0),
    ])), 2);
}

function benchSection(results) {
  const charts = groupBy(benchSeries(results), (series) => series.title);
  return charts.size > 0 && html("section", { id: "throughput" },
    html("h2", {}, "Throughput"),
    aside("Medians, with bars from the slowest repeat to the fastest. Both axes are logarithmic."),
    [...charts].map(([title, series]) => [
      html("h3", {}, title),
      html("div", { class: "curves" }, chart(title, series), benchLegend(series)),
      html("details", charts.size === 1 ? { open: "" } : {},
        html("summary", { class: "small" }, "Figures"), benchTable(series)),
    ]));
}
