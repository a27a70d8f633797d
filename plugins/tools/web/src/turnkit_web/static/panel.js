// The panel beside the board: the seats, the buttons, any analysis, and the moves so far.
//
// A match always has the same buttons, and all that changes in size stands below them.
// So no button moves from under the pointer.
import { button, enable, fill, make, paragraphs, reportingErrors, setText } from "./dom.js";
import { Seats } from "./seats.js";
import { Study } from "./study.js";

export class Panel {
  storyHeight = 0; // the height of the list of moves, when it was last scrolled

  constructor(match) {
    this.match = match;
    this.title = make("h1");
    this.seats = new Seats(match);
    this.study = new Study(match);
    this.buttons = this.makeButtons();
    this.paceText = make("span");
    this.paceSlider = make("input", {
      type: "range",
      name: "pace",
      min: 0,
      max: 3,
      step: 0.1,
      onchange: reportingErrors(() => this.control({ pace: this.paceSlider.valueAsNumber })),
    });
    this.pace = make("label", { className: "pace" }, this.paceText, this.paceSlider);
    this.shortRules = make("div", { className: "dim rules" });
    this.history = make("ol", { className: "history", ariaLabel: "Moves so far" });
    this.story = make("div", { className: "scroller" }, this.shortRules, this.history);
    this.rules = make("dialog", { ariaLabel: "Rules" });
    this.element = make("aside", { className: "panel" }, [
      this.title,
      this.seats.list,
      make("div", { className: "actions" }, Object.values(this.buttons)),
      this.makeSteps(),
      this.pace,
      this.seats.invitations,
      this.study.element,
      this.story,
      this.rules,
    ]);
  }

  makeButtons() {
    const match = this.match;
    const analyse = () => match.analyse(match.playedMoves, match.at);
    return {
      undo: button("Undo", () => match.connection.act("undo")),
      hint: button("Hint", () => match.hint()),
      solve: button("Solve", () => (match.view.isSolving ? this.control({ isPaused: true }) : match.solve())),
      pause: button("Pause", () => this.control({ isPaused: !match.view.isPaused })),
      analyse: button("Analyse", analyse),
      reveal: button("Show all", () => match.showAll()),
      download: button("Download", () => match.download()),
      rules: button("Rules", () => this.showRules()),
    };
  }

  makeSteps() {
    const match = this.match;
    const step = (text, ariaLabel, distance) =>
      button(text, () => match.look(match.at + distance), { ariaLabel, title: ariaLabel, className: "repeatable" });
    this.steps = [
      step("«", "Start", -Infinity),
      step("‹", "Back", -1),
      step("›", "Forward", 1),
      step("»", "End", Infinity),
    ];
    return make("div", { className: "steps" }, this.steps);
  }

  control(changes) {
    return this.match.connection.act("control", { isPaused: this.match.view.isPaused, ...changes });
  }

  /** Brings the panel up to date. While the board is covered, it gives nothing away either. */
  show() {
    const { view, shown, mistake, isCovered } = this.match;
    setText(this.title, view.game);
    this.seats.show();
    this.showButtons();
    this.showPace();
    this.study.show();
    this.steps.forEach((step) => enable(step, !isCovered));
    if (!this.shortRules.hasChildNodes()) {
      fill(this.shortRules, paragraphs(view.rules));
    }
    this.showHistory((mistake ? view : shown).history, shown.frame?.at);
  }

  showButtons() {
    const { view, canMove, trial, mistake, work } = this.match;
    const { undo, hint, solve, pause, analyse, reveal, download } = this.buttons;
    const hasSeat = view.seats.some((seat) => seat.isMine);
    const isIdle = work.current === null;

    undo.hidden = !hasSeat || view.kind === "hidden";
    hint.hidden = !hasSeat;
    solve.hidden = !hasSeat || view.kind !== "puzzle";
    pause.hidden = !view.seats.some((seat) => seat.isBot) && !view.isPaused;
    reveal.hidden = view.kind !== "hidden" || !hasSeat;

    enable(undo, view.canUndo && !trial);
    enable(hint, canMove && view.mayGetHelp && isIdle);
    enable(solve, view.isSolving || (canMove && isIdle));
    setText(solve, view.isSolving ? "Stop" : "Solve");
    enable(pause, view.isPaused || (view.canPause && view.toMove === null));
    setText(pause, view.isPaused ? "Go on" : "Pause");
    enable(analyse, view.mayGetHelp && !view.isSecret && (!trial || Boolean(mistake)));
    enable(reveal, view.isOver && view.isSecret);
    enable(download, !view.isSecret || view.isOver);

    const later = "This waits until the match is over.";
    hint.title = view.mayGetHelp ? "" : "There are no hints against another person.";
    analyse.title = view.mayGetHelp && !view.isSecret ? "" : view.isOver ? "Press Show all first." : later;
    reveal.title = download.title = view.isSecret && !view.isOver ? later : "";
  }

  showPace() {
    const view = this.match.view;
    this.pace.hidden = view.kind !== "puzzle" && !view.seats.some((seat) => seat.isBot);
    if (document.activeElement !== this.paceSlider) {
      this.paceSlider.value = view.pace;
    }
    setText(this.paceText, `Pace: ${view.pace.toFixed(1)} s a move`);
  }

  showRules() {
    const { game, rules, options } = this.match.view;
    const settings = options.map(({ label, value, help }) => {
      const shown = { True: "yes", False: "no" }[value] ?? value;
      return make("li", {}, make("b", {}, `${label}: ${shown}`), " ", make("small", {}, help));
    });
    const close = button("Close", () => this.rules.close(), { className: "primary" });
    const heading = make("h2", {}, `The rules of ${game}`);
    fill(this.rules, heading, paragraphs(rules), make("ul", {}, settings), close);
    this.rules.showModal();
  }

  /** Lists a sentence for each step. Only the items that have changed are made anew. */
  showHistory(entries, at) {
    const items = this.history.children;
    let kept = 0;
    while (kept < Math.min(items.length, entries.length) && items[kept].textContent === entries[kept].text) {
      kept += 1;
    }
    [...items].slice(kept).forEach((item) => item.remove());
    for (let index = kept; index < entries.length; index += 1) {
      const properties = { tabIndex: -1, className: "repeatable" };
      this.history.append(make("li", {}, button(entries[index].text, () => this.match.look(index + 1), properties)));
    }

    const previous = this.history.querySelector("[aria-current]");
    const current = items[at - 1]?.firstChild;
    if (current !== previous || this.story.clientHeight !== this.storyHeight) {
      this.storyHeight = this.story.clientHeight;
      previous?.removeAttribute("aria-current");
      current?.setAttribute("aria-current", "step");
      keepInSight(current, this.story);
    }
  }
}

/** Scrolls a box, and nothing else, just so far that an element in it can be seen. */
function keepInSight(element, box) {
  if (element) {
    const bottom = element.offsetTop + element.offsetHeight;
    box.scrollTop = Math.min(element.offsetTop, Math.max(box.scrollTop, bottom - box.clientHeight));
  }
}
