// Arrows over the board, which show where a move of several clicks goes.
import { svg } from "./dom.js";

const HEAD_LENGTH = 14;
const HEAD_ANGLE = 0.5; // in radians

/** Returns a picture with an arrow for the best of the valued moves, and one for a mistake. */
export function arrowsFor(frame, values) {
  const best = values.find((value) => value.isBest);
  const mistake = values.find((value) => value.kind === "mistake");
  const arrows = [];
  for (const [value, className] of [[mistake, "mistake"], [best, "best"]]) {
    const clicks = frame.moves.find((move) => move.name === value?.name)?.clicks ?? [];
    if (clicks.length > 1) {
      arrows.push(svg("path", { d: outline(clicks.map((spot) => spot.centre)), class: className }));
    }
  }
  return arrows.length > 0 && svg("svg", { viewBox: `0 0 ${frame.size.join(" ")}` }, ...arrows);
}

/** Returns the path of a line through the points, with a head at the last. */
function outline(points) {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const backwards = Math.atan2(fromY - y, fromX - x);
  const barb = (turn) => [x + HEAD_LENGTH * Math.cos(backwards + turn), y + HEAD_LENGTH * Math.sin(backwards + turn)];
  return `M${points.join("L")}M${barb(HEAD_ANGLE)}L${x},${y}L${barb(-HEAD_ANGLE)}`;
}
