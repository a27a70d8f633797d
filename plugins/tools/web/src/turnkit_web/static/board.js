// The board: a position's picture, with a real button over each spot that can be clicked next.
//
// The server sends a position as a frame. Each of the frame's moves lists its clicks: one spot for
// a move such as placing a stone, two for moving a piece, and none if it isn't on the picture.
import { button, capitalized, enable, fill, hasFocus, make, setText } from "./dom.js";
import { addTargets, completedMove, distanceInDirection, keyOf, markFor } from "./spots.js";
import { middleOf, nearest, placeOverSpot } from "./spots.js";
import { Stage } from "./stage.js";

const ARROW_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const CROWDED_SPOTS = 60; // With more spots than this, their dots are drawn faintly.
const SHORT_LABEL = 9; // the most letters on a narrow button

export class Board {
  frame = null;
  drawn = ""; // the frame and its values as JSON text, to tell whether they have changed
  values = []; // what some of the moves are worth, with the best move first
  begun = []; // the keys of the spots that have been clicked so far, of a move that takes several
  hasHadMoves = false;
  keyboardPoint = [0, 0]; // where on the picture the keyboard was last
  keyboardMove = null; // the name of the move whose button the keyboard was last on, if any

  /** `onMove` is called with the name of the move that the user has made. */
  constructor(onMove) {
    this.onMove = onMove;
    this.spots = make("div", { className: "spots", role: "group", ariaLabel: "The board. Use the arrow keys." });
    this.stage = new Stage(this.spots);
    this.moveButtons = make("div", { className: "moves", role: "group", ariaLabel: "Moves" });
    this.note = make("p", { className: "dim note" });
    const properties = { className: "board", tabIndex: -1, ariaLabel: "Position", onkeydown: (event) => this.onKey(event) };
    this.element = make("section", properties, this.stage.element, this.moveButtons, this.note);
  }

  /** Shows a frame. While the user `isWaiting` for a turn, the last buttons keep their places. */
  show(frame, values, isWaiting) {
    const drawn = JSON.stringify([frame, values, isWaiting]);
    if (drawn !== this.drawn) {
      if (JSON.stringify(frame) !== JSON.stringify(this.frame)) {
        this.begun = [];
        this.stage.show(frame);
      }
      Object.assign(this, { drawn, frame, values, isWaiting });
      this.showMoves();
      this.stage.showArrows(frame, values);
    }
    this.showNote();
  }

  /** Leaves nothing of a secret view in the page, not even where the keyboard was. */
  clear() {
    Object.assign(this, { drawn: "", frame: null, keyboardPoint: [0, 0], keyboardMove: null });
    this.stage.clear();
    fill(this.spots);
    fill(this.moveButtons);
  }

  takeFocus() {
    const buttons = [...this.moveButtons.children];
    const sameMove = buttons.find((each) => each.name === this.keyboardMove);
    const spot = this.spots.querySelector("[tabindex='0']");
    (sameMove ?? spot ?? buttons[0] ?? this.element).focus({ preventScroll: true });
  }

  showMoves() {
    const hadFocus = hasFocus(this.element);
    const { moves, chosen } = this.frame;
    if (moves.length > 1 && !this.hasHadMoves) { // This is decided once, so the board keeps its size.
      this.hasHadMoves = true;
      this.element.classList.toggle("buttons-only", moves.every(({ clicks }) => clicks.length === 0));
    }
    if (chosen === null) {
      const candidates = this.movesThatFitBegunSpots();
      this.showSpots(candidates);
      this.showMoveButtons(candidates);
    } else {
      this.showChoice(moves.find((move) => move.name === chosen));
      this.showMoveButtons(moves);
    }
    if (hadFocus) {
      this.takeFocus();
    }
  }

  showNote() {
    const { moves, unlisted, chosen } = this.frame;
    const notes = [];
    if (chosen === null && this.stage.needsZoom(this.spots.firstChild)) {
      notes.push("Tap once to zoom in, and again to play.");
    } else if (chosen === null && moves.some((move) => move.clicks.length > 1)) {
      notes.push(this.begun.length > 0 ? "Now choose the second place." : "A move takes two clicks.");
    }
    if (unlisted > 0) {
      notes.push(`${unlisted} more moves are not shown. Play this game with engine play.`);
    }
    setText(this.note, notes.join(" "));
  }

  begin(spotKeys) {
    this.begun = spotKeys;
    this.showMoves();
    this.showNote();
  }

  /** Returns the moves whose clicks begin with the spots that have been clicked. */
  movesThatFitBegunSpots() {
    return this.frame.moves.filter(({ clicks }) =>
      this.begun.every((key, step) => step < clicks.length && keyOf(clicks[step]) === key),
    );
  }

  showSpots(candidates) {
    const targets = new Map();
    addTargets(targets, candidates, this.begun.length);
    if (this.begun.length > 0) {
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

  /** Marks the user's own choice, in a simultaneous move that waits for the others. */
  showChoice(move) {
    const marks = (move?.clicks ?? []).map((spot) => {
      const mark = make("div", { className: "spot choice" }, markFor(spot, { kind: "exact", label: "✓ Yours" }));
      placeOverSpot(mark, spot, this.frame.size);
      return mark;
    });
    this.spots.replaceChildren(...marks);
  }

  /** Shows a plain button for each move that has no spot left to click. */
  showMoveButtons(candidates) {
    if (this.isWaiting && this.frame.moves.length === 0) {
      [...this.moveButtons.children].forEach((each) => enable(each, false));
      return;
    }
    const unplaced = candidates.filter(({ clicks }) => clicks.length === this.begun.length);
    if (unplaced.some((move) => move.label.length > SHORT_LABEL)) {
      this.moveButtons.classList.add("wide");
    }
    // The area never shrinks, so that nothing below it moves up.
    this.moveButtons.style.minHeight = `${this.moveButtons.offsetHeight}px`;
    this.moveButtons.replaceChildren(...unplaced.map((move) => this.moveButton(move)));
  }

  moveButton({ name, label }) {
    const play = () => {
      this.keyboardMove = name;
      return this.onMove(name);
    };
    const isChoice = name === this.frame.chosen;
    const element = button(`${isChoice ? "✓ " : ""}${capitalized(label)}`, play, { name });
    const value = this.values.find((each) => each.name === name);
    if (value) {
      element.append(make("span", { className: `value ${value.kind}` }, value.label));
    }
    element.classList.toggle("best", Boolean(value?.isBest));
    element.classList.toggle("choice", isChoice);
    enable(element, this.frame.chosen === null);
    return element;
  }

  spotButton(target, isCrowded) {
    const { spot, step, moves } = target;
    const isBegun = this.begun.at(-1) === keyOf(spot);
    const isNextStep = step === this.begun.length;
    const names = new Set(moves.map((move) => move.name));
    const value = isNextStep ? this.values.find((each) => names.has(each.name)) : undefined;
    const move = completedMove(target);

    const labels = [spot.label, move?.label, value?.words, value?.isBest && "best"];
    const element = button("", (event) => this.onSpotClick(target, event), {
      name: move?.name ?? "",
      className: "spot",
      ariaLabel: labels.filter(Boolean).join("; "),
      ariaPressed: move ? null : isBegun,
      tabIndex: -1,
      title: move ? capitalized(move.label) : "",
      middle: middleOf(spot),
    });
    element.classList.toggle("begun", isBegun);
    element.classList.toggle("best", Boolean(value?.isBest));
    element.classList.toggle("quiet", isCrowded || !isNextStep);
    placeOverSpot(element, spot, this.frame.size);
    element.append(markFor(spot, value));
    return element;
  }

  async onSpotClick(target, event) {
    const { spot, step } = target;
    if (this.stage.zoomsFor(event)) {
      this.showNote();
      return;
    }
    this.keyboardPoint = middleOf(spot);
    this.keyboardMove = null;
    const move = completedMove(target);
    const isClickedAgain = this.begun.at(-1) === keyOf(spot) && step < this.begun.length;
    if (move) {
      await this.onMove(move.name);
    } else if (isClickedAgain) {
      this.begin([]);
    } else {
      this.begin([...this.begun.slice(0, step), keyOf(spot)]);
    }
  }

  /** Escape forgets the clicked spots, and an arrow key goes to the next button in its direction. */
  onKey(event) {
    const current = event.target;
    const direction = ARROW_DIRECTIONS[event.key];
    if (event.key === "Escape") {
      this.begin([]);
    }
    if (!direction || current === this.element) {
      return;
    }
    event.preventDefault();
    event.stopPropagation(); // Elsewhere on the page, the arrow keys step through the match.
    if (current.parentElement === this.moveButtons) {
      const isForwards = direction[0] + direction[1] > 0;
      const next = isForwards ? current.nextSibling : current.previousSibling;
      this.keyboardMove = (next ?? current).name;
      next?.focus();
      return;
    }
    const distance = (x, y) => distanceInDirection(x, y, direction);
    const next = current.middle && nearest([...this.spots.children], current.middle, distance);
    if (next) {
      current.tabIndex = -1;
      next.tabIndex = 0;
      this.keyboardPoint = next.middle;
      next.focus();
    }
  }
}
