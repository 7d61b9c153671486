// How numbers, entries and results are written.

const grouped = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const threeDigits = (number) => grouped(Number(number.toPrecision(3)));

/** `units` are pairs of size and name, the largest first. */
function scaled(number, units) {
  const [size, name] = units.find(([each]) => number >= each) ?? units.at(-1);
  return `${threeDigits(number / size)} ${name}`.trim();
}

const rateText = (rate) => scaled(rate, [[1e9, "G"], [1e6, "M"], [1e3, "k"], [1, ""]]);
const timeText = (seconds) => scaled(seconds, [[1, "s"], [1e-3, "ms"], [1e-6, "µs"]]);
const placeText = ({ file, line }) => (file ? `${file}:${line}` : "");

/** A Map from each key to its items, both in order of appearance. */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.set(key, groups.get(key) ?? []).get(key).push(item);
  }
  return groups;
}

/** "add, sub on i32, i64; min on f32" */
function entriesText(entries = []) {
  const operations = [...groupBy(entries, (entry) => entry.operation)].map(
    ([name, same]) => ({ name, types: [...new Set(same.map((entry) => entry.type))].join(", ") }));
  return [...groupBy(operations, (operation) => operation.types)]
    .map(([types, same]) =>
      same.map((operation) => operation.name).join(", ") + (types === "void" ? "" : ` on ${types}`))
    .join("; ");
}

/** "on cuda, shared memory" */
function whereText(result) {
  return `on ${result.backend}${result.device ? `, ${result.device.memory} memory` : ""}`;
}

const titleText = (result) => `${result.subject} ${whereText(result)}`;
