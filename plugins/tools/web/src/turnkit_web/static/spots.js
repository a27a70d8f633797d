// The geometry of the spots on a board, and which moves go through each.
import { make } from "./dom.js";

const MAX_MARK_SIZE = 56; // On a larger spot, the dot or the figure grows no further.

/** Returns a text that is equal for equal spots. */
export function keyOf(spot) {
  return spot.box.join();
}

/**
 * Adds a target for each spot that one of the moves has as its click number `step`.
 * A target is a spot, a step, and the moves that go through that spot at that step.
 * A spot that is already the target of another step stays as it is.
 */
export function addTargets(targets, moves, step) {
  for (const move of moves) {
    const spot = move.clicks[step];
    if (!spot) {
      continue;
    }
    if (!targets.has(keyOf(spot))) {
      targets.set(keyOf(spot), { spot, step, moves: [] });
    }
    const target = targets.get(keyOf(spot));
    if (target.step === step) {
      target.moves.push(move);
    }
  }
}

/** Returns the move that a click on the target plays, or null if the move isn't settled yet. */
export function completedMove({ step, moves }) {
  const isLastClick = moves.length === 1 && moves[0].clicks.length === step + 1;
  return isLastClick ? moves[0] : null;
}

/** Returns the middle of a spot's box. Its mark may be elsewhere, as on a column that is half full. */
export function middleOf({ box: [left, top, width, height] }) {
  return [left + width / 2, top + height / 2];
}

function percent(part, whole) {
  return `${(100 * part) / whole}%`;
}

/** Lays a button over a spot. All lengths are relative, so they scale with the picture. */
export function placeOverSpot(element, spot, [pictureWidth, pictureHeight]) {
  const [left, top, width, height] = spot.box;
  element.style.left = percent(left, pictureWidth);
  element.style.top = percent(top, pictureHeight);
  element.style.width = percent(width, pictureWidth);
  element.style.height = percent(height, pictureHeight);
  const markSize = Math.min(width, height, MAX_MARK_SIZE);
  element.style.setProperty("--size", `${(100 * markSize) / pictureWidth}cqw`);
}

/** Returns what is drawn at a spot's centre: its value if that is known, and else a dot. */
export function markFor(spot, value) {
  const [left, top, width, height] = spot.box;
  const [x, y] = spot.centre;
  const mark = make("span", { className: value ? `value ${value.kind}` : "dot" }, value?.label);
  mark.style.left = percent(x - left, width);
  mark.style.top = percent(y - top, height);
  return mark;
}

/** Returns the button nearest to a point, or null. `distance` takes the offsets in x and in y. */
export function nearest(buttons, [fromX, fromY], distance) {
  let best = null;
  let bestDistance = Infinity;
  for (const candidate of buttons) {
    const [x, y] = candidate.middle;
    const ownDistance = distance(x - fromX, y - fromY);
    if (ownDistance < bestDistance) {
      best = candidate;
      bestDistance = ownDistance;
    }
  }
  return best;
}

/** Returns how far an offset is for an arrow key. What lies off to the side counts as further. */
export function distanceInDirection(x, y, [right, down]) {
  const forwards = x * right + y * down;
  if (forwards <= 1) {
    return Infinity;
  }
  const sideways = Math.abs(x * down + y * right);
  const length = Math.hypot(x, y);
  return (1 + length) * (1 + (2 * sideways) / length);
}
