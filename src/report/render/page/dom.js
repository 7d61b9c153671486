// Builds elements. Text enters the page only here, through textContent, so it never becomes markup.

/** Children are nodes, text or arrays of them; null, undefined, false and "" are left out. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) {
      node.append(child);
    } else if (child || child === 0) {
      node.appendChild(new Text()).textContent = child;
    }
  }
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const code = (text) => text && html("code", {}, text);
const aside = (...children) => html("p", { class: "faint small" }, children);
const scrolling = (child) => html("div", { class: "scrolls" }, child);

/** A heading and what stands under it, or nothing if `items` is missing or empty. */
function topic(title, items, draw) {
  return items?.length > 0 && [html("h3", {}, title), draw(items)];
}

/** The columns from `firstNumber` on are aligned as numbers. */
function table(headings, rows, firstNumber = Infinity) {
  const row = (tag, cells) => html("tr", {}, cells.map(
    (cell, column) => html(tag, column >= firstNumber ? { class: "number" } : {}, cell)));
  return scrolling(html("table", { class: "data" },
    html("thead", {}, row("th", headings)),
    html("tbody", {}, rows.map((cells) => row("td", cells)))));
}

/** Pairs of label and value. One without a value is left out; one without a label continues. */
function facts(pairs) {
  return html("dl", {}, pairs.filter(([, value]) => value).map(
    ([label, value]) => [label && html("dt", {}, label), html("dd", {}, value)]));
}
