// A proof's text, laid out for any width. Nothing is clipped, since a number that has lost its last
// digit looks like another number.

/** Keeps each ":123" whole where a path has to be broken. */
function withWholeLineNumbers(text) {
  return text.split(/(:\d+)/).map(
    (part, index) => (index % 2 === 1 ? html("span", { class: "line-number" }, part) : part));
}

/** The pieces that two or more spaces set apart, each with the column at which it starts. */
const piecesOf = (line) =>
  [...line.matchAll(/\S+(?: \S+)*/g)].map((match) => ({ text: match[0], start: match.index }));

const isThreadHeading = (line) => /^ +thread 0( {2,}thread \d+)+$/.test(line);

/** A source line stands to the right of all columns, but belongs to the step on its row. */
function threadTable([heading, ...lines]) {
  const columns = piecesOf(heading);
  const row = (line) => {
    const cells = columns.map(() => []);
    let column = 0;
    piecesOf(line).forEach(({ text, start }, index) => {
      const isPlace = index > 0 && /:\d+$/.test(text);
      column = isPlace ? column : Math.max(columns.findLastIndex((each) => each.start <= start), 0);
      cells[column].push(html("div", isPlace ? { class: "faint" } : {}, withWholeLineNumbers(text)));
    });
    return html("tr", {}, cells.map((cell) => html("td", {}, cell)));
  };
  return html("table", { class: "threads" },
    html("thead", {}, html("tr", {}, columns.map(({ text }) => html("th", { scope: "col" }, text)))),
    html("tbody", {}, lines.map(row)));
}

/** With an `interleaving`, its timeline takes the place of the steps in the text. */
function proofBlock(proof, interleaving) {
  if (!proof) {
    return null;
  }
  const lines = proof.trimEnd().split("\n");
  const parts = [];
  let isStory = false;
  while (lines.length > 0) {
    isStory ||= lines[0].startsWith("How it happens");
    if (isThreadHeading(lines[0])) {
      const end = lines.findIndex((line) => !line.startsWith("  ") || line.startsWith("  final"));
      const rows = lines.splice(0, end < 0 ? lines.length : end);
      parts.push(isStory && interleaving ? timeline(interleaving) : threadTable(rows));
      isStory = false;
    } else {
      parts.push(html("div", { class: "line" }, withWholeLineNumbers(lines.shift() || " ")));
    }
  }
  return html("div", { class: "proof" }, parts);
}
