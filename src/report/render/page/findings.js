// Findings with their proofs, replayed witnesses, and data-race warnings.

const findingAnchor = (scope, id) => `${scope}-${encodeURIComponent(id)}`;
const proofBlock = (proof) => proof && html("pre", { class: "proof" }, proof.trimEnd());

function findingDetails(finding, scope, isOpen) {
  const { interleaving, seen, rounds } = finding.witness ?? {};
  const details = html("details", { class: "finding", id: findingAnchor(scope, finding.id) },
    html("summary", {}, finding.summary, " ", html("code", { class: "faint" }, finding.id),
      finding.expected && html("strong", {}, ` Expected: ${finding.expected}`)),
    html("div", { class: "panel finding-body" },
      proofBlock(finding.proof),
      interleaving && timeline(interleaving),
      html("div", { class: "small" }, facts([
        ["Breaks", finding.breaks?.map((number) => `case ${number}`).join(", ")],
        ["Found by", finding.engine],
        ["Seen", rounds > 1 && `in ${grouped(seen)} of ${counted(rounds, "round")}`],
        ["Again", code(finding.again)],
      ]))));
  details.open = isOpen;
  return details;
}

/** A link that also unfolds the finding that it leads to. */
function findingLink(scope, id) {
  const anchor = findingAnchor(scope, id);
  const link = html("a", { href: `#${anchor}` }, code(id));
  link.addEventListener("click", () => document.getElementById(anchor)?.setAttribute("open", ""));
  return link;
}

/** `scope` is the result's anchor, which keeps the ids of different results apart. */
function findingsTopic(result, scope) {
  return topic("Findings", result.findings, (findings) => findings.map(
    (finding, index) => findingDetails(finding, scope, index === 0 || findings.length <= 3)));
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
    aside("A data race is undefined behaviour, but by itself no proof of a wrong outcome."),
    races.map((race) => html("div", { class: "warning" },
      html("p", {}, race.summary),
      race.accesses?.map((each) => html("p", {}, code(`${each.access} ${placeText(each)}`))),
      aside(entriesText(race.entries)))),
  ]);
}
