// The board: a position's picture, with a real button over each spot that can be clicked next.
//
// The server sends a position as a frame. Each of the frame's moves lists its clicks: one spot for
// a move such as placing a stone, two for moving a piece, and none if it isn't on the picture.
import { button, fill, hasFocus, make } from "./dom.js";

const ARROW_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const CROWDED_SPOTS = 60; // With more spots than this, their dots are drawn faintly.
const MAX_MARK_SIZE = 56; // On a larger spot, the dot or the figure grows no further.

export class Board {
  frame = null;
  values = new Map(); // what each move is worth, by its name, with the best move first
  chosen = []; // the keys of the spots that have been clicked so far, of a move that takes several
  keyboardPoint = [0, 0]; // where on the picture the keyboard was last

  /** `onMove` is called with the name of the move that the user has made. */
  constructor(onMove) {
    this.onMove = onMove;
    this.picture = make("div", { className: "picture" });
    this.spots = make("div", {
      className: "spots",
      role: "group",
      ariaLabel: "The board. Use the arrow keys.",
      onkeydown: (event) => this.onKey(event),
    });
    this.stage = make("div", { className: "stage" }, this.picture, this.spots);
    this.moveButtons = make("div", { className: "moves", role: "group", ariaLabel: "Moves" });
    this.element = make(
      "section",
      { className: "board", tabIndex: -1, ariaLabel: "Position" },
      this.stage,
      this.moveButtons,
    );
  }

  show(frame, values = new Map()) {
    const hadFocus = hasFocus(this.element);
    if (frame !== this.frame) {
      this.frame = frame;
      this.chosen = [];
      this.showPicture();
    }
    this.values = values;
    const candidates = this.movesThatFitChosenSpots();
    this.showSpots(candidates);
    this.showMoveButtons(candidates);
    if (hadFocus) {
      const firstButton = this.element.querySelector(".spot[tabindex='0'], .moves button");
      (firstButton ?? this.element).focus({ preventScroll: true });
    }
  }

  choose(spotKeys) {
    this.chosen = spotKeys;
    this.show(this.frame, this.values);
  }

  showPicture() {
    const [width, height] = this.frame.size;
    this.stage.style.setProperty("--ratio", width / height);
    this.stage.style.setProperty("--width", `${width}px`);
    this.stage.classList.toggle("text", !this.frame.svg);
    if (this.frame.svg) {
      this.picture.innerHTML = this.frame.svg; // The server has escaped all the text in it.
    } else {
      fill(this.picture, make("pre", {}, this.frame.text));
    }
  }

  /** Returns the moves whose clicks begin with the spots that have been chosen. */
  movesThatFitChosenSpots() {
    return this.frame.moves.filter(({ clicks }) =>
      this.chosen.every((key, step) => step < clicks.length && keyOf(clicks[step]) === key),
    );
  }

  showSpots(candidates) {
    const targets = new Map();
    addTargets(targets, candidates, this.chosen.length);
    if (this.chosen.length > 0) {
      addTargets(targets, this.frame.moves, 0); // The user may also begin another move.
    }
    const isCrowded = targets.size > CROWDED_SPOTS;
    const buttons = [...targets.values()].map((target) => this.spotButton(target, isCrowded));
    // Tab reaches only one of the spots, and the arrow keys reach the others.
    const tabStop = nearest(buttons, this.keyboardPoint, Math.hypot);
    if (tabStop) {
      tabStop.tabIndex = 0;
    }
    this.spots.replaceChildren(...buttons);
  }

  /** Shows a plain button for each move that has no spot left to click. */
  showMoveButtons(candidates) {
    const unplaced = candidates.filter(({ clicks }) => clicks.length === this.chosen.length);
    const buttons = unplaced.map(({ name }) =>
      moveButton(name, this.values.get(name), () => this.onMove(name)),
    );
    fill(this.moveButtons, buttons);
  }

  spotButton(target, isCrowded) {
    const { spot, step, moves } = target;
    const isChosen = this.chosen.at(-1) === keyOf(spot);
    const isNextStep = step === this.chosen.length;
    const value = isNextStep ? this.bestValueAmong(moves) : undefined;
    const move = completedMove(target);

    const labels = [spot.label];
    if (move) {
      labels.push(`play ${move.name}`);
    }
    labels.push(value?.text);
    if (value?.isBest) {
      labels.push("best");
    }
    const element = button("", () => this.onSpotClick(target), {
      name: move?.name ?? "",
      className: "spot",
      ariaLabel: labels.filter(Boolean).join("; "),
      ariaPressed: move ? null : isChosen,
      tabIndex: -1,
      centre: spot.centre,
    });
    element.classList.toggle("chosen", isChosen);
    element.classList.toggle("best", Boolean(value?.isBest));
    element.classList.toggle("quiet", isCrowded || !isNextStep);
    placeOverSpot(element, spot, this.frame.size);
    element.append(markFor(spot, value));
    return element;
  }

  bestValueAmong(moves) {
    const names = new Set(moves.map((move) => move.name));
    return [...this.values.values()].find((value) => names.has(value.name));
  }

  async onSpotClick(target) {
    const { spot, step } = target;
    this.keyboardPoint = spot.centre;
    const move = completedMove(target);
    const isClickedAgain = this.chosen.at(-1) === keyOf(spot) && step < this.chosen.length;
    if (move) {
      await this.onMove(move.name);
    } else if (isClickedAgain) {
      this.choose([]);
    } else {
      this.choose([...this.chosen.slice(0, step), keyOf(spot)]);
    }
  }

  /** Escape forgets the chosen spots, and an arrow key goes to the next spot in its direction. */
  onKey(event) {
    if (event.key === "Escape") {
      this.choose([]);
      return;
    }
    const direction = ARROW_DIRECTIONS[event.key];
    if (!direction) {
      return;
    }
    event.preventDefault();
    event.stopPropagation(); // Elsewhere on the page, the arrow keys step through the match.
    const current = event.target;
    const distance = (x, y) => distanceInDirection(x, y, direction);
    const next = nearest([...this.spots.children], current.centre, distance);
    if (next) {
      current.tabIndex = -1;
      next.tabIndex = 0;
      this.keyboardPoint = next.centre;
      next.focus();
    }
  }
}

/** Returns a button with a move's name, and with its value if that is known. */
export function moveButton(name, value, onClick) {
  const element = button(name, onClick, { className: value?.isBest ? "best" : "" });
  if (value?.text) {
    element.append(" ", make("small", {}, value.text));
  }
  return element;
}

/** Returns a text that is equal for equal spots. */
function keyOf(spot) {
  return spot.box.join();
}

/**
 * Adds a target for each spot that one of the moves has as its click number `step`.
 * A target is a spot, a step, and the moves that go through that spot at that step.
 * A spot that is already the target of another step stays as it is.
 */
function addTargets(targets, moves, step) {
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
function completedMove({ step, moves }) {
  const isLastClick = moves.length === 1 && moves[0].clicks.length === step + 1;
  return isLastClick ? moves[0] : null;
}

function percent(part, whole) {
  return `${(100 * part) / whole}%`;
}

/** Lays a button over a spot. All lengths are relative, so they scale with the picture. */
function placeOverSpot(element, spot, [pictureWidth, pictureHeight]) {
  const [left, top, width, height] = spot.box;
  element.style.left = percent(left, pictureWidth);
  element.style.top = percent(top, pictureHeight);
  element.style.width = percent(width, pictureWidth);
  element.style.height = percent(height, pictureHeight);
  const markSize = Math.min(width, height, MAX_MARK_SIZE);
  element.style.setProperty("--size", `${(100 * markSize) / pictureWidth}cqw`);
}

/** Returns what is drawn at a spot's centre: its value if that is known, and else a dot. */
function markFor(spot, value) {
  const [left, top, width, height] = spot.box;
  const [x, y] = spot.centre;
  const mark = make("span", { className: value?.text ? "value" : "dot" }, value?.text);
  mark.style.left = percent(x - left, width);
  mark.style.top = percent(y - top, height);
  return mark;
}

/** Returns the button nearest to a point, or null. `distance` takes the offsets in x and in y. */
function nearest(buttons, [fromX, fromY], distance) {
  let best = null;
  let bestDistance = Infinity;
  for (const candidate of buttons) {
    const [x, y] = candidate.centre;
    const ownDistance = distance(x - fromX, y - fromY);
    if (ownDistance < bestDistance) {
      best = candidate;
      bestDistance = ownDistance;
    }
  }
  return best;
}

/** Returns how far an offset is for an arrow key. What lies off to the side counts as further. */
function distanceInDirection(x, y, [right, down]) {
  const forwards = x * right + y * down;
  if (forwards <= 1) {
    return Infinity;
  }
  const sideways = Math.abs(x * down + y * right);
  const length = Math.hypot(x, y);
  return (1 + length) * (1 + (2 * sideways) / length);
}
