// One match: what the user is looking at, and what the buttons do.
// banner.js, board.js and panel.js draw it.
import { Banner } from "./banner.js";
import { Board } from "./board.js";
import { Connection } from "./connection.js";
import { Cover } from "./cover.js";
import { fill, hasFocus, make, reportingErrors } from "./dom.js";
import { Panel } from "./panel.js";
import { addressOf, keepTicket } from "./tickets.js";
import { Work } from "./work.js";

const DOWNLOAD_MILLISECONDS = 60000;
const HISTORY_STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** Shows a match, until the signal `leaving` says that the user has gone to another page. */
export async function showMatch(main, catalogue, ticket, leaving) {
  const match = new Match(catalogue, ticket, leaving);
  await match.connection.load();
  fill(main, match.element);
  match.render();
  match.focusBoard();
  addEventListener("keydown", reportingErrors((event) => match.onKey(event)), { signal: leaving });
  addEventListener("resize", () => match.render(), { signal: leaving });
  document.addEventListener("visibilitychange", () => match.connection.watch(), { signal: leaving });
  leaving.addEventListener("abort", () => match.work.stop());
  match.connection.watch();
  reportingErrors(() => match.resumeAnalysis())();
}

class Match {
  view = null; // what the server last said about the match
  trial = null; // the line that is being tried: its `moves`, `at`, and the server's `view` of it
  values = null; // the answer about the moves of the position that is shown
  isHint = false; // whether only the best of those values is wanted
  review = null; // the answer to Review
  mistake = null; // the review's row for the mistake that is on the board
  remark = ""; // a sentence from some long work, such as why it has failed
  verdict = ""; // whether a puzzle's solution was the shortest
  isSending = false; // whether a move is on its way to the server

  constructor(catalogue, ticket, leaving) {
    this.catalogue = catalogue;
    this.ticket = ticket;
    this.connection = new Connection(ticket, leaving, (view) => this.accept(view));
    this.work = new Work(this);
    this.banner = new Banner(this);
    this.board = new Board((name) => this.move(name));
    this.cover = new Cover((seat) => this.connection.look({ at: null, seat }));
    this.panel = new Panel(this);
    const left = make("div", { className: "left" }, this.board.element, this.cover.element);
    this.element = make("div", { className: "match" }, this.banner.element, left, this.panel.element);
  }

  ask(action, body, signal) {
    return this.connection.ask(action, body, signal);
  }

  /** At a shared screen, the board is covered until the next person says that they are looking. */
  get isCovered() {
    return this.view.frame === null;
  }

  /** The view of the match, or of the line that is being tried. */
  get shown() {
    return this.trial?.view ?? this.view;
  }

  /** How many steps into the history the user wants to be. The picture may still be on its way. */
  get at() {
    return this.trial?.at ?? this.connection.gaze.at ?? this.view.history.length;
  }

  get isLookingBack() {
    return !this.trial && this.connection.gaze.at !== null;
  }

  get canMove() {
    return this.view.toMove !== null && !this.isCovered && !this.isLookingBack && !this.trial;
  }

  get playedMoves() {
    return this.view.history.map((step) => step.name);
  }

  accept(view) {
    const before = this.view;
    this.view = view;
    const hasChanged = view.step !== before?.step || view.isOver !== before?.isOver;
    if (hasChanged && !this.trial) {
      this.forgetValues();
    }
    if (!view.isOver) {
      this.review = null;
    }
    if (hasChanged && view.isSolved) {
      this.checkShortest();
    }
    const wasOnBoard = hasFocus(this.board.element);
    this.render();
    if (wasOnBoard && view.isOver && !before?.isOver) {
      this.banner.takeFocus();
    }
  }

  // Playing, and looking back

  /** Plays a move. During an analysis, the move is only tried. */
  async move(name) {
    if (this.trial) {
      const { moves, view } = this.trial;
      const at = view.frame.at;
      // A move that is in the line already keeps the rest of the line.
      await this.analyse(moves[at] === name ? moves : [...moves.slice(0, at), name], at + 1);
    } else if (!this.isSending) {
      this.isSending = true;
      try {
        await this.connection.act("move", { move: name, step: this.view.step });
      } finally {
        this.isSending = false;
      }
    }
  }

  /** Shows the position that is so many steps into the history. */
  async look(step) {
    const length = this.shown.history.length;
    const at = Math.min(length, Math.max(0, step));
    if (this.trial && !this.mistake) {
      await this.analyse(this.trial.moves, at);
      return;
    }
    this.leaveTrial();
    this.connection.look({ at: at === length ? null : at });
  }

  async onKey(event) {
    const step = HISTORY_STEPS[event.key];
    const keyHasOtherUse = event.altKey || event.target.closest?.("input, select, dialog");
    // On the board, the arrows go from spot to spot, even while there is none to go to.
    const isPlaying = !this.view.isOver && !this.isLookingBack && !this.trial;
    const isOnBoard = hasFocus(this.board.element) && this.view.seats.some((seat) => seat.isMine);
    if (step && !keyHasOtherUse && !this.isCovered && !(isPlaying && isOnBoard)) {
      event.preventDefault();
      await this.look(this.at + step);
    }
  }

  async playAgain() {
    const { id } = await this.ask("again");
    const ticket = { ...this.ticket, id };
    keepTicket(ticket);
    location.hash = addressOf(ticket);
  }

  async download() {
    const { text } = await this.ask("record");
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    const fileName = `${this.view.game.replace(/\W+/g, "-")}.json`;
    make("a", { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
  }

  // Analysis and hints

  /** The name under which the tab stores the line that is being tried, to survive a reload. */
  get trialStorageKey() {
    return `line ${addressOf(this.ticket)}`;
  }

  async resumeAnalysis() {
    const saved = JSON.parse(sessionStorage.getItem(this.trialStorageKey));
    if (saved && !this.view.isSecret && this.view.mayGetHelp) {
      await this.analyse(saved.moves, saved.at);
    }
  }

  /** Shows the position after the first `at` of these moves, and works out its values. */
  async analyse(moves, at) {
    if (await this.showTrial(moves, at)) {
      this.mistake = null;
      sessionStorage.setItem(this.trialStorageKey, JSON.stringify({ moves, at }));
      this.render();
      if (this.trial.view.hasValues) {
        this.findValues(moves.slice(0, at), false);
      }
    }
  }

  /** Fetches the view of a line. Returns false if the user has asked for another meanwhile. */
  async showTrial(moves, at) {
    const trial = { moves, at, view: this.trial?.view ?? this.view };
    this.trial = trial;
    const view = await this.ask("line", { moves, at }).catch((error) => {
      this.leaveTrial();
      throw error;
    });
    if (this.trial !== trial) {
      return false;
    }
    trial.view = view;
    this.forgetValues();
    return true;
  }

  leaveTrial() {
    this.trial = null;
    this.mistake = null;
    sessionStorage.removeItem(this.trialStorageKey);
    this.forgetValues();
  }

  backToMatch() {
    this.leaveTrial();
    this.connection.look({ at: null });
    this.focusBoard();
  }

  /** After the end of a hidden game, uncovers what the others held. */
  showAll() {
    this.connection.look({ at: null, whole: true });
  }

  hint() {
    // In a hidden game, only the server knows the whole line.
    this.findValues(this.view.isSecret ? [] : this.playedMoves, true);
  }

  findValues(moves, isHint) {
    this.forgetValues();
    this.isHint = isHint;
    this.work.run("values", { moves }, isHint ? "Looking for a hint" : "Analysing", (answer) => {
      this.values = answer.problem ? null : answer;
      this.remark = answer.problem ?? "";
    });
  }

  /** Forgets what belongs to the position that was shown. A review goes on. */
  forgetValues() {
    this.values = null;
    this.remark = "";
    if (["values", "solve"].includes(this.work.current?.action)) {
      this.work.stop();
    }
  }

  /** Returns the values that go on the board, the best first. */
  get boardValues() {
    if (this.mistake) {
      const { move, bestMove, isExact } = this.mistake;
      const kind = isExact ? "exact" : "estimate";
      return [
        { name: bestMove, label: "Better", words: "the better move", kind, isBest: true },
        { name: move, label: "Played", words: "the move that was played", kind: "mistake" },
      ];
    }
    const rows = this.values?.values ?? [];
    if (this.isHint && !this.view.isSecret) {
      return rows.filter((row) => row.isBest).slice(0, 1);
    }
    return this.values?.isDone ? rows : rows.filter((row) => row.kind !== "unknown");
  }

  // Puzzles, and the review

  solve() {
    this.forgetValues();
    this.work.run("solve", {}, "Looking for a solution", (answer) => {
      this.remark = answer.problem ?? "";
    });
  }

  checkShortest() {
    this.verdict = "";
    this.work.run("shortest", {}, "Looking for a shorter solution", (answer) => {
      this.verdict = answer.verdict ?? answer.problem;
    });
  }

  startReview() {
    this.leaveTrial();
    this.review = { moves: [] };
    if (this.view.isSecret) { // There is no review of such a game, but the cards can be seen.
      this.showAll();
    }
    this.work.run("review", {}, "Reviewing", (answer) => {
      this.review = { moves: [], ...answer };
    });
    this.panel.study.element.scrollIntoView({ block: "nearest" });
  }

  /** Shows the position before a mistake, with the move that was played and the better one. */
  async showMistake(row) {
    if (await this.showTrial(this.playedMoves, row.ply - 1)) {
      this.mistake = row;
      this.render();
      this.board.element.scrollIntoView({ block: "nearest" });
    }
  }

  stopWork() {
    this.work.stop();
    this.remark = "Stopped.";
    this.render();
  }

  // Drawing

  focusBoard() {
    (this.isCovered ? this.cover : this.board).takeFocus();
  }

  render() {
    const view = this.view;
    document.title = `${view.toMove === null ? "" : "Your move: "}${view.game} - Turnkit`;
    const wasCovered = this.board.element.hidden;
    this.board.element.hidden = this.isCovered;
    this.cover.show(view);
    if (this.isCovered) {
      this.board.clear();
    } else {
      const isWaiting = !view.isOver && !this.isLookingBack && !this.trial;
      this.board.show(this.shown.frame, this.boardValues, isWaiting);
    }
    this.banner.show();
    this.panel.show();
    if (wasCovered !== this.isCovered) {
      this.focusBoard();
    }
  }
}
