// Where and how the run was made.

function resultSetup(result) {
  const { device, adapter } = result;
  return facts([
    ["Device", device?.name],
    ["Architecture", result.architecture ?? device?.architecture],
    ["Memory", device && `${device.memory}, ${device.scope} scope`],
    ["Compiler", result.compiler],
    ["Adapter", code(adapter?.file)],
    ["Built with", code(adapter?.command)],
    ["Built in", code(adapter?.directory)],
    ["Engines", result.engines?.join(", ")],
    ["Entries", entriesText(result.entries)],
  ]);
}

function environmentSection(report, results) {
  const { machine } = report;
  return html("section", { id: "environment" },
    html("h2", {}, "Environment"),
    facts([
      ["Machine", machine &&
        `${machine.system}, ${machine.architecture}, ${counted(machine.cores, "core")}`],
      ["Threads", report.threads],
      ["Seed", report.seed],
      ["Time", report.seconds > 0 && timeText(report.seconds)],
      ["Version", report.version],
    ]),
    results.filter((result) => result.verdict !== "unavailable").map(
      (result) => [html("h3", {}, titleText(result)), resultSetup(result)]));
}
