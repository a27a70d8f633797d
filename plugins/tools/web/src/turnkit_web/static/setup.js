// The form for a new match: the game, its options, and who sits where.
import { request } from "./api.js";
import { fill, make, paragraphs, reportingErrors, setText } from "./dom.js";
import { OptionFields } from "./fields.js";
import { areReady, SeatPicker } from "./pickers.js";
import { startMatch } from "./tickets.js";

const GAME_KINDS = { game: "Games", hidden: "Games with secrets", puzzle: "Puzzles" };
const DEFAULT_GAME = "connect4";
const ONE_COLUMN = matchMedia("(max-width: 50rem)");

export class SetupForm {
  game = null; // the catalogue's entry for the chosen game
  pickers = []; // one SeatPicker for each seat
  checks = 0; // counts the checks of the options, so that an outdated answer can be ignored

  /** `above` are the elements that stand above the games. */
  constructor(catalogue, above, leaving) {
    this.catalogue = catalogue;
    this.leaving = leaving;
    this.title = make("h2");
    this.rules = make("div", { className: "dim rules" });
    this.options = new OptionFields(reportingErrors(() => this.checkOptions()));
    this.seats = make("div");
    this.start = make("button", { id: "start", className: "primary" }, "Start");

    // Start has a place of its own, so no message above it can push it away.
    const choices = make("div", { className: "choices" }, this.title, this.seats, this.options.element, this.rules);
    this.panel = make("section", { className: "panel" }, choices, make("footer", {}, this.start));
    const groups = Object.keys(GAME_KINDS).map((kind) => this.gameGroup(kind));
    this.element = make(
      "form",
      { className: "setup", onsubmit: reportingErrors((event) => this.submit(event)) },
      make("div", {}, above, make("h1", {}, "New match"), groups),
      this.panel,
    );
  }

  async chooseFirstGame() {
    const wanted = this.catalogue.first || localStorage.getItem("game") || DEFAULT_GAME;
    const games = this.catalogue.games;
    const game = games.find((each) => each.name === wanted) ?? games[0];
    if (game) {
      const radios = [...this.element.querySelectorAll("[name=game]")];
      radios.find((radio) => radio.value === game.name).checked = true;
      await this.choose(game);
    }
  }

  /** Returns the tiles of all the games of one kind, or null if there are none. */
  gameGroup(kind) {
    const games = this.catalogue.games.filter((game) => game.kind === kind);
    if (games.length === 0) {
      return null;
    }
    return make("fieldset", {}, make("legend", {}, GAME_KINDS[kind]), games.map((game) => this.tile(game)));
  }

  tile(game) {
    const radio = make("input", {
      type: "radio",
      name: "game",
      value: game.name,
      onchange: reportingErrors(() => this.choose(game)),
      onclick: (event) => {
        if (ONE_COLUMN.matches && event.detail > 0) { // The choices are far below a finger's tile.
          this.panel.scrollIntoView({ behavior: "smooth" });
        }
      },
    });
    const picture = make("span", { className: "thumbnail", ariaHidden: "true" });
    request("home/picture", { body: { game: game.name }, signal: this.leaving }).then(
      ({ svg }) => (picture.innerHTML = svg), // The server has escaped all the text in it.
      () => {}, // A tile does without its picture.
    );
    const face = make("span", { className: "face" }, picture, game.name);
    return make("label", { className: "tile", title: game.summary }, radio, face);
  }

  async choose(game) {
    this.game = game;
    setText(this.title, game.name);
    setText(this.start, `Start ${game.name}`);
    fill(this.rules, paragraphs(game.summary));
    this.options.show(game.fields);
    this.pickers = [];
    fill(this.seats);
    await this.checkOptions();
  }

  /** Marks a bad option, or else shows the rules and the seats. Returns whether all are good. */
  async checkOptions() {
    this.checks += 1;
    const check = this.checks;
    const setting = { game: this.game.name, options: this.options.read() };
    const answer = await request("home/rules", { body: setting, signal: this.leaving });
    if (check === this.checks) {
      this.options.mark(answer.field, answer.problem);
      if (!answer.problem) {
        fill(this.rules, make("h3", {}, "Rules"), paragraphs(answer.rules));
        this.showSeats(answer.sides, setting);
      }
    }
    return !answer.problem;
  }

  /** Shows a picker for each side. An option may change how many there are. */
  showSeats(sides, setting) {
    if (sides.length !== this.pickers.length) {
      this.pickers = sides.map((side, seat) => this.pickers[seat] ?? this.newPicker(seat));
      fill(this.seats, this.pickers.map((picker) => picker.element));
    }
    this.pickers.forEach((picker, seat) => picker.update(sides[seat], setting));
  }

  newPicker(seat) {
    const picker = new SeatPicker(seat, this.catalogue, this.game.kind, "anybody");
    if (seat > 0) {
      picker.suggestBot();
    }
    return picker;
  }

  async submit(event) {
    event.preventDefault();
    if (!(await this.checkOptions())) {
      this.options.goToProblem();
    } else if (await areReady(this.pickers)) {
      localStorage.setItem("game", this.game.name);
      const seats = this.pickers.map((picker) => picker.read());
      await startMatch({ game: this.game.name, options: this.options.read(), seats });
    }
  }
}
