// One match: keeps its view up to date, and does what the buttons ask. panel.js draws the buttons.
import { matchPath, request, tokenOf } from "./api.js";
import { Board } from "./board.js";
import { button, fill, make, reportingErrors, showError } from "./dom.js";
import { Panel } from "./panel.js";
import { seatName } from "./words.js";

const FORBIDDEN = 403;
const NOT_FOUND = 404;
const RETRY_MILLISECONDS = 2000;
const DOWNLOAD_MILLISECONDS = 60000;
const HISTORY_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** Shows a match, until the signal `leaving` says that the user has gone to another page. */
export async function showMatch(main, catalogue, id, leaving) {
  const match = new Match(catalogue, id, leaving);
  await match.load();
  fill(main, make("div", { className: "match" }, match.boardArea, match.panel.element));
  match.render();
  await match.resumeAnalysis();
  const onKey = reportingErrors((event) => match.onKey(event));
  addEventListener("keydown", onKey, { signal: leaving });
  document.addEventListener("visibilitychange", () => match.watch(), { signal: leaving });
  match.watch();
}

class Match {
  view = null; // what the server last said about the match
  at = null; // how many steps into the history the user is looking, or null for the present
  seat = null; // in a hidden game at a shared screen, the seat that is looking
  isWhole = false; // after a hidden game, whether the user has asked for the others' cards
  trial = null; // the line that is being analysed: its moves, its frame, and whose turn it is
  values = new Map(); // what each move is worth, by its name
  caption = ""; // what kind of figures the values are
  question = 0; // counts the questions about values, so that an outdated answer can be ignored
  watching = null; // the AbortController of the request that waits for a change

  constructor(catalogue, id, leaving) {
    this.catalogue = catalogue;
    this.id = id;
    this.leaving = leaving;
    this.board = new Board((name) => this.move(name));
    this.panel = new Panel(this);
    this.boardArea = make("div", { className: "left" });
  }

  get shownFrame() {
    return this.trial?.frame ?? this.view.frame;
  }

  get playedMoves() {
    return this.view.history.map((step) => step.name);
  }

  // Talking to the server

  /** Sends one of the server's actions, and returns its answer. */
  ask(action, body) {
    return request(`${matchPath(this.id)}/${action}`, {
      body: { seat: this.seat, ...body },
      token: tokenOf(this.id),
      signal: this.leaving,
    });
  }

  /** Fetches the view. Given the `tag` of a view, the server waits until it has a different one. */
  async load(tag = "", signal = this.leaving) {
    const query = new URLSearchParams({
      tag,
      at: this.at ?? "",
      seat: this.seat ?? "",
      whole: this.isWhole,
    });
    const token = tokenOf(this.id);
    const view = await request(`${matchPath(this.id)}?${query}`, { token, signal });
    if (view.tag !== this.view?.tag) {
      this.accept(view);
    }
  }

  accept(view) {
    const hasMoved = view.history.length !== this.view?.history.length;
    if (hasMoved && !this.trial) {
      this.forgetValues();
    }
    this.view = view;
    this.render();
  }

  /**
   * Waits for changes, again and again (long polling).
   * A browser has few connections for one server, so a tab that is out of sight doesn't wait.
   */
  async watch() {
    this.stopWatching();
    this.watching = new AbortController();
    const signal = AbortSignal.any([this.watching.signal, this.leaving]);
    let hasFailed = false;
    while (!signal.aborted && !document.hidden) {
      try {
        if (hasFailed) {
          await this.load("", signal); // With no tag, the server answers at once if it is back.
          showError("");
          hasFailed = false;
        } else {
          await this.load(this.view.tag, signal);
        }
      } catch (error) {
        if (signal.aborted) {
          return;
        }
        showError(error.message);
        if (error.status === FORBIDDEN || error.status === NOT_FOUND) {
          return;
        }
        hasFailed = true;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }
  }

  stopWatching() {
    this.watching?.abort();
  }

  /** Sends an action that changes the match, and shows the view that comes back. */
  async act(action, body) {
    this.stopWatching(); // Otherwise, an older view could arrive after the newer one.
    try {
      const view = await this.ask(action, body);
      this.at = null;
      this.accept(view);
    } finally {
      this.watch();
    }
  }

  // Playing, and looking back

  /** Plays a move. During an analysis, the move is only tried. */
  move(name) {
    if (this.trial) {
      const shownMoves = this.trial.moves.slice(0, this.shownFrame.at);
      return this.analyse([...shownMoves, name]);
    }
    return this.act("move", { move: name });
  }

  /** Shows the position `at` steps into the history, or the present one for null. */
  async look(at, seat = this.seat) {
    if (this.trial) {
      await this.analyse(this.trial.moves, at);
      return;
    }
    this.stopWatching();
    this.forgetValues();
    this.seat = seat;
    const isPresent = at === null || at >= this.view.history.length;
    this.at = isPresent ? null : Math.max(0, at);
    try {
      await this.load();
      this.render();
    } finally {
      this.watch();
    }
  }

  /** Shows everybody's cards, after a hidden game. */
  reveal() {
    this.isWhole = true;
    return this.look(null);
  }

  async onKey(event) {
    const step = HISTORY_STEPS[event.key];
    const keyHasOtherUse = event.altKey || event.target.matches("input, select");
    if (step && this.shownFrame && !keyHasOtherUse) {
      await this.look(this.shownFrame.at + step);
    }
  }

  async download() {
    const { text } = await this.ask("record");
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    const fileName = `${this.view.game.replace(/\W+/g, "-")}.json`;
    make("a", { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
  }

  // Analysis and hints

  /** The name under which the tab stores the line that is being analysed, to survive a reload. */
  get trialStorageKey() {
    return `${this.id} line`;
  }

  async resumeAnalysis() {
    const saved = sessionStorage.getItem(this.trialStorageKey);
    if (saved && !this.view.isSecret) {
      await this.analyse(JSON.parse(saved));
    }
  }

  /** Shows the position after the first `at` of these moves, or after all, with its values. */
  async analyse(moves, at = null) {
    const shownMoves = moves.slice(0, Math.max(0, at ?? moves.length));
    this.question += 1;
    const question = this.question;
    const { frame, turn } = await this.ask("line", { moves: shownMoves });
    if (question !== this.question) {
      return;
    }
    this.trial = { moves, frame, turn };
    sessionStorage.setItem(this.trialStorageKey, JSON.stringify(shownMoves));
    await this.showValues(shownMoves);
  }

  stopAnalysing() {
    this.trial = null;
    sessionStorage.removeItem(this.trialStorageKey);
    this.forgetValues();
    return this.look(null);
  }

  /** Shows the best move. In a hidden game, it shows how often to play each move. */
  hint() {
    if (this.view.isSecret) {
      return this.showValues([]); // Only the server knows the whole line.
    }
    return this.showValues(this.playedMoves, 1);
  }

  /** Shows the values of the best `count` moves in the position after `moves`. */
  async showValues(moves, count = Infinity) {
    this.forgetValues();
    const question = this.question;
    this.caption = "Thinking…";
    this.render();

    let answer;
    try {
      answer = await this.ask("values", { moves });
    } catch (error) {
      answer = { caption: error.message, values: [] };
    }
    if (question !== this.question) {
      return; // A later question has taken this one's place.
    }
    this.caption = answer.caption;
    this.values = new Map(answer.values.slice(0, count).map((value) => [value.name, value]));
    this.render();
  }

  forgetValues() {
    this.values = new Map();
    this.caption = "";
    this.question += 1;
  }

  // Drawing

  render() {
    const view = this.view;
    const isOurMove = view.toMove !== null;
    document.title = `${isOurMove ? "Your move: " : ""}${view.game} - Turnkit`;

    // At a shared screen, the board is covered until the next person says that they are looking.
    const needsHandOver = isOurMove && view.toMove !== view.seat;
    const isCovered = view.isSecret && (!view.frame || needsHandOver);
    this.panel.show(isCovered);
    if (isCovered) {
      this.showCover();
    } else {
      this.showBoard();
    }
  }

  showCover() {
    const seat = this.view.toMove;
    const cover = make("section", { className: "cover" });
    if (seat === null) {
      fill(cover, "Waiting…");
      fill(this.boardArea, cover);
      return;
    }
    const who = seatName(seat);
    const uncover = button(`Show ${who}'s view`, () => this.look(null, seat), {
      className: "primary",
    });
    const heading = make("h2", {}, `Hand over to ${who}`);
    fill(cover, heading, make("p", {}, "Nobody else may look."), uncover);
    fill(this.boardArea, cover);
    uncover.focus();
  }

  showBoard() {
    const wasCovered = this.boardArea.querySelector(".cover") !== null;
    if (!this.boardArea.contains(this.board.element)) {
      fill(this.boardArea, this.board.element);
    }
    if (wasCovered) {
      this.board.element.focus();
    }
    this.board.show(this.shownFrame, this.values);
  }
}
