// The cover over the board, while a shared screen changes hands in a game with secrets.
import { button, enable, make, setText } from "./dom.js";

const DELAY_MILLISECONDS = 800; // A click or a key that comes sooner was meant for the last move.

export class Cover {
  seat = null; // the seat whose person is to look next

  /** `onUncover` is called with that seat. */
  constructor(onUncover) {
    this.heading = make("h2");
    this.advice = make("p", {}, "Nobody else may look at the screen.");
    this.button = button("", () => onUncover(this.seat), { name: "uncover", className: "primary" });
    const properties = { className: "cover", tabIndex: -1, hidden: true };
    this.element = make("section", properties, this.heading, this.advice, this.button);
  }

  show(view) {
    const seat = view.frame === null ? view.toMove : null;
    this.element.hidden = view.frame !== null;
    this.advice.hidden = this.button.hidden = seat === null;
    if (seat === null) {
      setText(this.heading, "Waiting…");
    } else if (seat !== this.seat) {
      const side = view.seats[seat].side;
      setText(this.heading, `Hand the screen to ${side}`);
      setText(this.button, `I am ${side}: show my view`);
      enable(this.button, false);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => enable(this.button, true), DELAY_MILLISECONDS);
    }
    this.seat = seat;
  }

  /** The focus goes to the cover and not to its button, so that one more Enter shows nothing. */
  takeFocus() {
    this.element.focus({ preventScroll: true });
  }
}
