// Throughput against the number of addresses, on logarithmic axes.

const PLOT = { width: 520, height: 290, left: 62, right: 508, top: 30, bottom: 240, inset: 30 };

// The lists' lengths have no common factor, so that many series differ even without colour.
const DASHES = ["none", "7 4", "2 3", "10 3 2 3", "14 5"];
const MARKERS = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "M-3.6-3.6h7.2v7.2h-7.2z",
  "M0-4.6L4.6 3.6H-4.6z", "M0-5L5 0L0 5L-5 0z",
];

const seriesGroup = (index, ...children) =>
  svg("g", { class: `series hue-${index % DASHES.length}` }, children);
const seriesLine = (index, points) =>
  svg("polyline", { points: points.join(" "), "stroke-dasharray": DASHES[index % DASHES.length] });
const seriesMarker = (index, [x, y], ...children) => svg("path", {
  class: index % 2 === 0 ? "marker" : "marker hollow",
  d: MARKERS[index % MARKERS.length],
  transform: `translate(${x} ${y})`,
}, children);

function swatch(index) {
  return svg("svg", { class: "swatch", width: 48, height: 14, "aria-hidden": true },
    seriesGroup(index, seriesLine(index, [[0, 7], [48, 7]]), seriesMarker(index, [24, 7])));
}

/** The rates of a point's slowest and fastest repeat. */
function spreadOf(point) {
  return [point.max_seconds, point.min_seconds].map(
    (seconds) => (seconds > 0 ? point.calls / seconds : point.calls_per_second));
}

function logScale(low, high, start, end) {
  return (value) => (high > low
    ? start + (end - start) * Math.log(value / low) / Math.log(high / low)
    : (start + end) / 2);
}

/** Round rates, from just below `low` to just above `high`. */
function rateTicks(low, high) {
  const steps = high / low > 200 ? [1] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)) - 1; power <= Math.log10(high) + 1; ++power) {
    ticks.push(...steps.map((step) => step * 10 ** power));
  }
  return ticks.filter((_, index) => !(ticks[index + 1] < low || ticks[index - 1] > high));
}

/** Those of the ascending `values` whose labels do not collide, always with the last. */
function spacedOut(values, x) {
  return values.reduceRight(
    (kept, value) => (kept.length > 0 && x(kept[0]) - x(value) < 62 ? kept : [value, ...kept]), []);
}

function chartAxes(rates, addresses, x, y) {
  const label = (left, top, anchor, text) =>
    svg("text", { x: left, y: top, "text-anchor": anchor }, text);
  const rule = (x1, y1, x2, y2) => svg("line", { class: "rule", x1, y1, x2, y2 });
  return [
    label(0, 14, "start", "calls per second"),
    rates.map((rate) => [
      rule(PLOT.left, y(rate), PLOT.right, y(rate)),
      label(PLOT.left - 8, y(rate) + 4, "end", rateText(rate)),
    ]),
    spacedOut(addresses, x).map((count) => [
      rule(x(count), PLOT.bottom, x(count), PLOT.bottom + 5),
      label(x(count), PLOT.bottom + 21, "middle", grouped(count)),
    ]),
    label((PLOT.left + PLOT.right) / 2, PLOT.height - 6, "middle", "addresses"),
  ];
}

/** Each series has a `name`, its `points` by ascending addresses, and the index of its `look`. */
function chart(title, series) {
  const isDrawable = (point) => point.calls_per_second > 0 && point.addresses > 0;
  const all = series.flatMap((each) => each.points).filter(isDrawable);
  if (all.length === 0) {
    return null;
  }
  const spreads = all.flatMap(spreadOf);
  const rates = rateTicks(Math.min(...spreads), Math.max(...spreads));
  const addresses = [...new Set(all.map((point) => point.addresses))].sort((a, b) => a - b);
  const x = logScale(addresses[0], addresses.at(-1), PLOT.left + PLOT.inset, PLOT.right - PLOT.inset);
  const y = logScale(rates[0], rates.at(-1), PLOT.bottom, PLOT.top);

  const curve = ({ name, look, points }, index) => {
    // Series stand a little apart, so that equal speeds do not hide each other.
    const shift = (index - (series.length - 1) / 2) * Math.min(6, PLOT.inset / series.length);
    const at = (point) => [x(point.addresses) + shift, y(point.calls_per_second)];
    const drawn = points.filter(isDrawable);
    return seriesGroup(look, seriesLine(look, drawn.map(at)), drawn.map((point) => {
      const [slow, fast] = spreadOf(point).map(y);
      return [
        svg("path", { class: "spread", d: `M${at(point)[0] - 3} ${slow}h6h-3V${fast}h-3h6` }),
        seriesMarker(look, at(point),
          svg("title", {}, `${name}: ${rateText(point.calls_per_second)} calls per second`)),
      ];
    }));
  };
  return svg("svg", {
    class: "chart", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img",
    "aria-label": `Throughput of ${title}. The table below has the figures.`,
  }, chartAxes(rates, addresses, x, y), series.map(curve));
}
