// Findings with their proofs, replayed witnesses, and data-race warnings.

const findingAnchor = (scope, id) => `${scope}-${encodeURIComponent(id)}`;

function findingDetails(finding, scope, isOpen) {
  const { interleaving } = finding.witness ?? {};
  const details = html("details", { class: "finding", id: findingAnchor(scope, finding.id) },
    html("summary", {}, finding.summary, " ", html("code", { class: "faint" }, finding.id),
      finding.expected && html("strong", {}, ` Expected: ${finding.expected}`)),
    html("div", { class: "panel finding-body" },
      proofBlock(finding.proof, interleaving),
      finding.provenance && html("p", {}, finding.provenance),
      html("div", { class: "small" }, facts([
        ["Breaks", finding.breaks?.map((number) => `case ${number}`).join(", ")],
        ["Found by", finding.engine],
        ["Again", code(finding.again)],
      ]))));
  details.open = isOpen;
  return details;
}

/** Unfolds the finding that the address names, if it names one. */
function unfoldLinkedFinding(hash) {
  const linked = document.getElementById(hash.slice(1));
  linked?.setAttribute("open", "");
  linked?.scrollIntoView();
}

function findingLink(scope, id) {
  const link = html("a", { href: `#${findingAnchor(scope, id)}` }, code(id));
  // A second click changes no address, yet the finding may have been folded again.
  link.addEventListener("click", () => unfoldLinkedFinding(link.hash));
  return link;
}

/** `scope` is the result's anchor, which keeps the ids of different results apart. */
function findingsTopic({ findings = [], causes = [] }, scope) {
  const withCause = new Set(causes.flatMap((cause) => cause.findings));
  const groups = causes.concat(
    findings.filter(({ id }) => !withCause.has(id)).map(({ id }) => ({ findings: [id] })));
  const details = (id, isOpen) =>
    findingDetails(findings.find((each) => each.id === id), scope, isOpen);
  return topic("Findings", groups, () => groups.map(
    ({ summary, findings: [first, ...others] }, index) => html("div", { class: "cause" },
      summary && html("p", {}, html("strong", {}, "Cause: "), withWholeLineNumbers(`${summary}.`)),
      details(first, index === 0 || groups.length <= 3),
      others.length > 0 && aside(`The same cause gives ${counted(others.length, "more finding")}:`),
      others.map((id) => details(id, false)))));
}

function staleReadsTopic({ warnings }, scope) {
  return topic("Stale-read warnings", warnings, () => warnings.map(
    (warning, index) => findingDetails(warning, `${scope}-warning`, index === 0)));
}

function goneTopic(result) {
  return topic("Expected, but not found", result.gone, (gone) =>
    gone.map(({ id, reason }) => html("p", {}, code(id), ` ${reason}`)));
}

function replaysTopic(result) {
  return topic("Replayed witnesses", result.replays, (replays) => table(
    ["Witness", "Verdict", "Rounds", "Control catches"],
    replays.map(({ id, verdict, evidence }) => [
      code(id), badge(verdict),
      grouped(evidence?.rounds ?? 0), grouped(evidence?.control_catches ?? 0),
    ]), 2));
}

function racesTopic(result) {
  return topic("Data-race warnings", result.races, (races) => [
    aside("A data race is undefined behaviour, but by itself no proof of a wrong outcome. " +
      "It counts only with --fail-on-race."),
    races.map((race) => html("div", { class: "warning" },
      html("p", {}, race.summary),
      race.accesses?.map((each) => html("p", {}, code(`${each.access} ${placeText(each)}`))),
      aside(entriesText(race.entries), race.scenario && `, in ${race.scenario}`))),
  ]);
}
