// Verdicts: as badges, as a tile for each case, and as a table of all results.

const VERDICT_SYMBOLS = new Map([
  ["pass", "✓"], ["violation", "✕"], ["error", "!"],
  ["inconclusive", "?"], ["unavailable", "–"], ["skipped", "–"],
]);

const CASE_MEANINGS = new Map([
  [1, "One operation, types mixed"], [2, "One operation, one type"],
  [3, "Operations and types mixed"], [4, "Operations mixed, one type"],
]);

const verdictOf = (result) => (result.skipped ? "skipped" : result.verdict);
const verdictText = (verdict) => `${VERDICT_SYMBOLS.get(verdict) ?? ""} ${verdict}`;
const badge = (verdict) =>
  html("span", { class: "badge", "data-verdict": verdict }, verdictText(verdict));
const notice = (verdict, ...children) =>
  html("div", { class: "notice", "data-verdict": verdict }, children);
const emulatedTag = (result) => result.emulated &&
  html("span", { class: "tag" }, result.interpreted ? "interpreted" : "emulated");

function pairsText(pairs) {
  return [
    `${grouped(pairs.held)} of ${counted(pairs.total, "pair")} held`,
    pairs.set_aside > 0 && `${grouped(pairs.set_aside)} failed or left out`,
    pairs.without_evidence > 0 && `${grouped(pairs.without_evidence)} without evidence`,
  ].filter(Boolean).join(", ");
}

function promiseText(isPromised, verdict) {
  if (isPromised) {
    return verdict === "violation" ? "Promised, but broken" : "Promised";
  }
  return verdict === "pass" ? "Not promised, though it held" : "Not promised";
}

function caseTile(each, promised) {
  const isPromised = promised?.cases?.includes(each.case);
  return html("div", { class: isPromised && each.verdict === "violation" ? "case unkept" : "case" },
    html("div", { class: "heading" }, html("strong", {}, `Case ${each.case}`), badge(each.verdict)),
    html("p", { class: "small" }, CASE_MEANINGS.get(each.case)),
    promised && html("p", { class: "promise small" }, promiseText(isPromised, each.verdict)),
    each.pairs && aside(pairsText(each.pairs)));
}

function caseTiles(result) {
  const promised = result.matrix?.promised;
  const cases = promised?.cases ?? [];
  return result.cases?.length > 0 && [
    html("div", { class: "cases" }, result.cases.map((each) => caseTile(each, promised))),
    promised && aside(
      promised.by && `Promised by ${promised.by}: `,
      promised.by && (cases.length > 0 ? cases.map((each) => `case ${each}`).join(", ") : "no case"),
      promised.by && "; ", promised.conditions),
  ];
}

const resultAnchor = (index) => `result-${index + 1}`;

function overview(results) {
  const caseOf = (result, number) => result.cases?.find((each) => each.case === number);
  const numbers = [...CASE_MEANINGS.keys()].filter(
    (number) => results.some((result) => caseOf(result, number)));
  return results.length > 1 && table(
    ["Result", "Verdict", ...numbers.map((number) => `Case ${number}`)],
    results.map((result, index) => [
      [html("a", { href: `#${resultAnchor(index)}` }, titleText(result)), " ", emulatedTag(result)],
      badge(verdictOf(result)),
      ...numbers.map((number) => caseOf(result, number)).map((each) => each && badge(each.verdict)),
    ]));
}
