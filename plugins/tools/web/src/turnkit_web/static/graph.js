// The review's graph: the value of the match after each move, with a dot on each mistake.
import { reportingErrors, svg } from "./dom.js";

const WIDTH = 320;
const HEIGHT = 96;
const LEFT = 34; // the room for the axis's labels
const PADDING = 8;

/**
 * Returns the graph of the review's rows, in a match of `plies` moves, with a cursor `at` one.
 * A click calls `onPoint` with the nearest row. The list of mistakes does that for the keyboard.
 */
export function graph(rows, { axis, end }, plies, at, onPoint) {
  const points = rows.filter((row) => row.height !== null);
  if (rows[0].heightBefore !== null) {
    points.unshift({ ply: rows[0].ply - 1, height: rows[0].heightBefore, isExact: rows[0].isExact });
  }
  if (end !== null && rows.at(-1).ply < plies) { // Chance has made the last move.
    points.push({ ply: plies, height: end, isExact: true });
  }
  const heights = points.map((point) => point.height);
  const highest = Math.max(1, ...heights);
  const [low, high, lowLabel, highLabel] = axis ?? [0, highest, "0", String(Math.round(highest))];
  const x = (ply) => LEFT + ((WIDTH - LEFT - PADDING) * ply) / plies;
  const y = (height) => {
    const share = Math.min(1, Math.max(0, (height - low) / (high - low)));
    return HEIGHT - PADDING - (HEIGHT - 2 * PADDING) * share;
  };

  const across = (height) => svg("path", { d: `M${x(0)} ${y(height)}H${x(plies)}`, class: "rule" });
  const label = (text, height) => svg("text", { x: LEFT - 5, y: y(height) + 4 }, text);
  const segments = points.slice(1).map((point, index) => {
    const from = points[index];
    const d = `M${x(from.ply)} ${y(from.height)}L${x(point.ply)} ${y(point.height)}`;
    return svg("path", { d, class: point.isExact ? "exact" : "estimate" });
  });
  const dots = points
    .filter((point) => point.isMistake)
    .map((point) => svg("circle", { cx: x(point.ply), cy: y(point.height), r: 4.5 }));

  const element = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "graph", role: "img", "aria-label": "The value after each move" },
    ...[low, (low + high) / 2, high].map(across),
    label(lowLabel, low),
    label(highLabel, high),
    svg("path", { d: `M${x(at)} 0V${HEIGHT}`, class: "cursor" }),
    ...segments,
    ...dots,
  );
  element.onclick = reportingErrors((event) => {
    const box = element.getBoundingClientRect();
    const clicked = ((event.clientX - box.left) * WIDTH) / box.width;
    // A mistake's dot is easier to hit than the points beside it.
    const distance = (row) => Math.abs(x(row.ply) - clicked) - (row.isMistake ? 4 : 0);
    return onPoint(rows.toSorted((one, other) => distance(one) - distance(other))[0]);
  });
  return element;
}
