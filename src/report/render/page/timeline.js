// An interleaving: a lane for each thread, with time running down.

function timelineStep(step, startsCall, isMarked) {
  const place = placeText({ file: step.file?.split("/").at(-1), line: step.line });
  return [
    startsCall && html("div", { class: "call" }, step.call),
    html("div", { class: isMarked ? "step marked" : "step", "data-action": step.action }, step.text,
      place && [" ",
        html("span", { class: "faint", title: placeText(step) }, withWholeLineNumbers(place))]),
  ];
}

function timeline({ steps, stale_read: stale }) {
  const threads = [...new Set(steps.map((step) => step.thread))].sort((a, b) => a - b);
  const currentCalls = new Map();
  const rows = steps.map((step, index) => {
    const previous = steps[index - 1]?.thread ?? step.thread;
    const call = step.call_index ?? step.call;
    const startsCall = currentCalls.get(step.thread) !== call;
    currentCalls.set(step.thread, call);
    const isMarked = index === stale?.read || index === stale?.missed_write;
    const lane = (thread) => {
      const cell = html("td", {},
        thread === step.thread && timelineStep(step, startsCall, isMarked));
      cell.classList.toggle("running", thread === step.thread);
      // A switch is drawn as a line from the lane that stops to the lane that goes on.
      cell.classList.toggle("crossed",
        thread >= Math.min(previous, step.thread) && thread < Math.max(previous, step.thread));
      return cell;
    };
    return html("tr", {}, html("th", { scope: "row" }, index + 1), threads.map(lane));
  });
  return html("table", { class: "timeline" },
    html("thead", {}, html("tr", {}, html("th", { "aria-label": "step" }),
      threads.map((thread) => html("th", { scope: "col" }, `thread ${thread}`)))),
    html("tbody", {}, rows));
}
