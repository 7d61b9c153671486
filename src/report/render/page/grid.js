// A heat map. Its cells are buttons that show their witness in a panel beside it.

const CELL_STATES = new Map([
  ["held", { symbol: "✓", word: "held" }],
  ["broken", { symbol: "✕", word: "broken" }],
  ["no-evidence", { symbol: "?", word: "no evidence" }],
  ["absent", { symbol: "·", word: "absent" }],
]);

const ARROW_MOVES = new Map([
  ["ArrowUp", [-1, 0]], ["ArrowDown", [1, 0]], ["ArrowLeft", [0, -1]], ["ArrowRight", [0, 1]],
]);

const lookOf = (state) => CELL_STATES.get(state) ?? { symbol: "?", word: state };

function gridLegend() {
  return html("ul", { class: "legend faint" },
    [...CELL_STATES].map(([state, { symbol, word }]) => html("li", {},
      html("span", { class: "cell", "data-state": state, "aria-hidden": true }, symbol),
      state === "no-evidence" ? `${word}, or left out for a simpler finding` : word)),
    html("li", {}, "The stronger the shade, the more of a cell's pairs broke."));
}

/** A finding shows one witness for all of its pairs, so only some cells can link to their own. */
function cellFindings(cell, { scope, findings, axis }, labels) {
  const isOwn = (finding) => {
    const names = new Set(finding.witness.threads.flat().map((step) => step[axis]));
    return names.size === new Set(labels).size && labels.every((label) => names.has(label));
  };
  return cell.findings?.map((id) => {
    const finding = findings?.find((each) => each.id === id);
    if (finding && isOwn(finding)) {
      return aside("Finding: ", findingLink(scope, id));
    }
    return aside(cell.state === "broken" ? "It also comes under " : "Pairs were left out for ",
      code(id), ", whose witness is of another pair.");
  });
}

function cellAccount(title, cell, context, labels) {
  return [
    html("h4", {}, title),
    aside(cell.state === "absent"
      ? "The run had no such pair to race."
      : `Of ${counted(cell.pairs, "pair")}, ${grouped(cell.broken)} broke and ` +
        `${grouped(cell.held)} held.`),
    proofBlock(cell.proof),
    cellFindings(cell, context, labels),
  ];
}

/** The map is one tab stop, and the arrow keys move within it. It opens on a broken cell. */
function heatMap(name, { labels, cells }, context) {
  const panel = html("div", { class: "panel", "aria-live": "polite" });
  let chosen;
  const cellButton = (cell, row, column) => {
    const { symbol, word } = lookOf(cell.state);
    const title = `${labels[row]} with ${labels[column]}: ${word}`;
    const button = html("button", {
      class: "cell", type: "button", tabindex: -1, title,
      "aria-label": title, "aria-pressed": false, "data-state": cell.state,
    }, symbol);
    button.style.setProperty("--heat", cell.pairs > 0 ? cell.broken / cell.pairs : 1);
    button.addEventListener("click", () => {
      if (chosen) {
        fill(chosen, { tabindex: -1, "aria-pressed": false }, []);
      }
      chosen = fill(button, { tabindex: 0, "aria-pressed": true }, []);
      panel.replaceChildren(
        html("div", {}, cellAccount(title, cell, context, [labels[row], labels[column]])));
    });
    button.addEventListener("keydown", (event) => {
      const move = ARROW_MOVES.get(event.key);
      if (move && !event.altKey && !event.metaKey) {
        event.preventDefault();
        const next = buttons[row + move[0]]?.[column + move[1]];
        next?.focus();
        next?.click();
      }
    });
    return button;
  };
  const buttons = cells.map((line, row) => line.map((cell, column) => cellButton(cell, row, column)));
  const all = buttons.flat();
  (all.find((button) => button.dataset.state === "broken") ?? all[0])?.click();

  const isCrowded = labels.length > 10 || labels.some((label) => label.length > 4);
  const heading = (side, label) => html("th", { scope: side, title: label }, html("span", {}, label));
  return html("div", { class: "map" },
    scrolling(html("table", { class: isCrowded ? "grid crowded" : "grid", "aria-label": name },
      html("thead", {}, html("tr", {}, html("td"), labels.map((label) => heading("col", label)))),
      html("tbody", {}, buttons.map((line, row) => html("tr", {},
        heading("row", labels[row]), line.map((button) => html("td", {}, button))))))),
    panel);
}
