// The panel beside the board: the seats, how the match stands, the buttons and the moves so far.
import { moveButton } from "./board.js";
import { button, fill, make, reportingErrors } from "./dom.js";
import { CHANCE, occupantName, seatName, statusText } from "./words.js";

const MAX_VALUES_LISTED = 12;
const LOCAL_HOSTS = ["127.0.0.1", "localhost", "[::1]"];

export class Panel {
  shownValues = ""; // the values as JSON text, to tell whether they have changed

  constructor(match) {
    this.match = match;
    this.title = make("div");
    this.seats = make("ul", { className: "seats" });
    this.status = make("p", { id: "status", role: "status" });
    this.actions = make("div", { className: "actions" });
    this.paceText = make("span");
    this.paceSlider = make("input", {
      type: "range",
      name: "pace",
      min: 0,
      max: 3,
      step: 0.1,
      onchange: reportingErrors(() => this.sendPace()),
    });
    this.pace = make("label", { className: "pace" }, this.paceText, this.paceSlider);
    this.values = make("div", { id: "values", ariaLive: "polite" });
    this.history = make("ol", { className: "history", ariaLabel: "Moves so far" });
    this.steps = make("div", { className: "steps" });
    this.element = make("aside", { className: "panel" }, [
      this.title,
      this.seats,
      this.status,
      this.actions,
      this.pace,
      this.values,
      this.history,
      this.steps,
    ]);
  }

  /** Brings the panel up to date. While the board is covered, it gives nothing away either. */
  show(isCovered) {
    const { view, trial } = this.match;
    if (!this.title.hasChildNodes()) {
      this.showTitle();
    }
    fill(this.seats, view.seats.map((occupant, seat) => this.seatItem(occupant, seat)));
    this.showPace();
    this.showValues();
    if (isCovered) {
      this.showStatus("");
      fill(this.actions);
      fill(this.history);
      fill(this.steps);
      return;
    }
    this.showStatus(statusText(this.match));
    fill(this.actions, trial ? this.analysisButtons() : this.matchButtons());
    const entries = trial ? trial.moves.map((name) => ({ name })) : view.history;
    this.showHistory(entries, this.match.shownFrame.at);
    this.showSteps(entries.length, this.match.shownFrame.at);
  }

  showTitle() {
    const { view, catalogue } = this.match;
    const options = Object.entries(view.options)
      .filter(([, value]) => value !== null && value !== false)
      .map((nameAndValue) => nameAndValue.join(" "));
    const summary = make("summary", {}, ["Rules", ...options].join(" · "));
    const rules = catalogue.games.find((game) => game.name === view.game)?.summary;
    const details = make("details", { className: "dim" }, summary, rules);
    fill(this.title, make("h1", {}, view.game), details);
  }

  seatItem(occupant, seat) {
    const { view, trial } = this.match;
    const turn = trial ? trial.turn : view.turn;
    const item = make("li", { className: seat === turn ? "turn" : "" });
    item.append(make("b", {}, seatName(seat)), " ", occupantName(occupant));
    if (occupant.invitation) {
      item.append(this.invitationField(occupant.invitation, seat));
    }
    return item;
  }

  invitationField(invitation, seat) {
    const { id, catalogue } = this.match;
    const query = catalogue.key ? `?key=${catalogue.key}` : "";
    const link = make("input", {
      value: `${location.origin}/${query}#match=${id}&join=${invitation}`,
      readOnly: true,
      name: `link ${seat}`,
      onfocus: () => link.select(),
    });
    let advice = "Send this link. It works once.";
    if (LOCAL_HOSTS.includes(location.hostname)) {
      advice += " Other machines can reach it only with engine serve --host.";
    }
    return make("label", { className: "invitation" }, advice, link);
  }

  showStatus(text) {
    // A screen reader announces the text each time that it is set.
    if (this.status.textContent !== text) {
      this.status.textContent = text;
    }
    this.status.classList.toggle("over", this.match.view.isOver);
  }

  // The buttons that replace each other all have the name "analysis", so the focus stays there.
  analysisButtons() {
    const properties = { name: "analysis", className: "primary" };
    return [button("Back to the match", () => this.match.stopAnalysing(), properties)];
  }

  matchButtons() {
    const match = this.match;
    const view = match.view;
    const hasSeat = view.seats.some((seat) => seat.isMine);
    const canMove = view.toMove !== null && match.at === null;

    const buttons = [];
    if (hasSeat && view.kind !== "hidden") {
      buttons.push(button("Undo", () => match.act("undo"), { disabled: !view.canUndo }));
    }
    if (hasSeat && view.mayGetHelp) {
      buttons.push(button("Hint", () => match.hint(), { disabled: !canMove }));
    }
    if (view.kind === "puzzle") {
      buttons.push(button("Solve", () => match.act("solve"), { disabled: !canMove }));
    }
    if (view.canPause || view.isPaused) {
      const toggle = () => match.act("control", { isPaused: !view.isPaused });
      const properties = { name: "pause", disabled: view.toMove !== null };
      buttons.push(button(view.isPaused ? "Go on" : "Stop", toggle, properties));
    }
    if (view.mayGetHelp && !view.isSecret) {
      const analyse = () => match.analyse(match.playedMoves, match.at);
      buttons.push(button("Analyse", analyse, { name: "analysis" }));
    }
    if (view.isSecret && view.isOver) {
      buttons.push(button("Show everything", () => match.reveal(), { name: "analysis" }));
    }
    if (!view.isSecret || view.isOver) {
      buttons.push(button("Download", () => match.download()));
    }
    return buttons;
  }

  showPace() {
    const view = this.match.view;
    const hasAutomaticMoves = view.canPause || view.kind === "puzzle";
    this.pace.hidden = view.isOver || !hasAutomaticMoves;
    if (document.activeElement !== this.paceSlider) {
      this.paceSlider.value = view.pace;
    }
    this.paceText.textContent = `Pace: ${view.pace.toFixed(1)} s`;
  }

  sendPace() {
    const pace = this.paceSlider.valueAsNumber;
    return this.match.act("control", { pace, isPaused: this.match.view.isPaused });
  }

  showValues() {
    const { caption, values } = this.match;
    // A screen reader announces the values each time that they are replaced.
    const asText = JSON.stringify([caption, [...values]]);
    if (asText === this.shownValues) {
      return;
    }
    this.shownValues = asText;
    const buttons = [...values.values()]
      .slice(0, MAX_VALUES_LISTED)
      .map((value) => moveButton(value.name, value, () => this.match.move(value.name)));
    const heading = caption ? make("p", { className: "dim" }, caption) : null;
    fill(this.values, heading, make("div", { className: "moves" }, buttons));
  }

  /** Lists the moves. If two seats alternate, each has a column. Else each move names its seat. */
  showHistory(entries, at) {
    const view = this.match.view;
    const alternates = view.history.every((entry, index) => entry.seat === index % 2);
    const namesSeats = !alternates && view.seats.length > 1;
    this.history.classList.toggle("wide", view.isSecret || namesSeats);

    const items = entries.map(({ seat, name }, index) => {
      const text = namesSeats && Number.isInteger(seat) ? `${seatName(seat)}: ${name}` : name;
      const element = button(text, () => this.match.look(index + 1), {
        name: `move ${index}`,
        tabIndex: -1,
        ariaCurrent: index + 1 === at ? "step" : null,
      });
      element.classList.toggle("dim", seat === null || seat === CHANCE);
      return make("li", {}, element);
    });
    fill(this.history, items);

    const current = this.history.querySelector("[aria-current]");
    if (current) {
      this.history.scrollTop = current.offsetTop - this.history.clientHeight / 2;
    }
  }

  showSteps(length, at) {
    const stepButton = (text, ariaLabel, target) =>
      button(text, () => this.match.look(target), { ariaLabel });
    fill(this.steps, [
      stepButton("«", "Start", 0),
      stepButton("‹", "Back", at - 1),
      stepButton("›", "Forward", at + 1),
      stepButton("»", "End", length),
    ]);
  }
}
