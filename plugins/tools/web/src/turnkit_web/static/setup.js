// The form for a new match: the game, its options, and who sits where.
import { request, startMatch } from "./api.js";
import { fill, make, reportingErrors } from "./dom.js";
import { seatName } from "./words.js";

const GAME_KINDS = { game: "Games", hidden: "Hidden information", puzzle: "Puzzles" };
const PEOPLE = { person: "You, at this screen", guest: "Somebody else, by a link" };
const DEFAULT_GAME = "connect4";
const DEFAULT_BOT = "mcts";

export function showSetup(main, catalogue) {
  fill(main, new SetupForm(catalogue).element);
  document.title = "Turnkit";

  const wanted = catalogue.first || localStorage.getItem("game") || DEFAULT_GAME;
  const radios = [...main.querySelectorAll("[name=game]")];
  const chosen = radios.find((radio) => radio.value === wanted) ?? radios[0];
  chosen?.click();
}

class SetupForm {
  game = null; // the catalogue's entry for the chosen game
  pickers = []; // one SeatPicker for each seat

  constructor(catalogue) {
    this.catalogue = catalogue;
    this.about = make("div");
    this.options = new OptionFields();
    this.options.element.onchange = reportingErrors(() => this.updateSeats());
    this.seats = make("div");

    const groups = Object.keys(GAME_KINDS).map((kind) => this.gameGroup(kind));
    const start = make("button", { id: "start", className: "primary" }, "Start");
    const choices = [this.about, this.options.element, this.seats, start];
    this.element = make(
      "form",
      { className: "setup", onsubmit: reportingErrors((event) => this.submit(event)) },
      make("div", {}, make("h1", {}, "New match"), groups),
      make("section", { className: "panel" }, choices),
    );
  }

  /** Returns the tiles of all the games of one kind, or null if there are none. */
  gameGroup(kind) {
    const games = this.catalogue.games.filter((game) => game.kind === kind);
    if (games.length === 0) {
      return null;
    }
    const tiles = games.map((game) => {
      const onchange = reportingErrors(() => this.choose(game));
      const radio = make("input", { type: "radio", name: "game", value: game.name, onchange });
      return make("label", { className: "tile" }, radio, make("span", {}, game.name));
    });
    return make("fieldset", {}, make("legend", {}, GAME_KINDS[kind]), tiles);
  }

  async choose(game) {
    this.game = game;
    const [summary, ...rules] = game.summary.split("\n\n");
    const paragraphs = rules.map((text) => make("p", { className: "dim" }, text));
    fill(this.about, make("h2", {}, game.name), make("p", {}, summary), paragraphs);
    this.options.show(game.fields);
    this.pickers = [];
    fill(this.seats);
    await this.updateSeats();
  }

  /** Shows a picker for each seat. The server counts the seats, since an option may change them. */
  async updateSeats() {
    const game = this.game;
    const body = { game: game.name, options: this.options.read() };
    const { seats } = await request("seats", { body });
    const isOutdated = game !== this.game;
    if (isOutdated || seats === this.pickers.length) {
      return;
    }
    let bots = this.catalogue.players;
    if (game.kind === "hidden") {
      bots = bots.filter((bot) => bot.kind === "any");
    }
    this.pickers = this.pickers.slice(0, seats);
    while (this.pickers.length < seats) {
      this.pickers.push(new SeatPicker(this.pickers.length, bots));
    }
    fill(this.seats, this.pickers.map((picker) => picker.element));
  }

  async submit(event) {
    event.preventDefault();
    await this.updateSeats();
    localStorage.setItem("game", this.game.name);
    await startMatch({
      game: this.game.name,
      options: this.options.read(),
      seats: this.pickers.map((picker) => picker.read()),
    });
  }
}

/** The choice of who sits in one seat: a person, or a bot with its options. */
class SeatPicker {
  constructor(seat, bots) {
    this.bots = bots;
    this.select = make(
      "select",
      { name: seatName(seat), onchange: () => this.showOptions() },
      Object.entries(PEOPLE).map(([kind, text]) => new Option(text, kind)),
      bots.map((bot) => new Option(bot.name, valueFor(bot))),
    );
    this.summary = make("summary");
    this.options = new OptionFields();
    this.details = make("details", {}, this.summary, this.options.element);
    const label = make("label", {}, make("b", {}, seatName(seat)), this.select);
    this.element = make("div", { className: "picker" }, label, this.details);

    const opponent = defaultBot(bots);
    if (seat > 0 && opponent) {
      this.select.value = valueFor(opponent);
    }
    this.showOptions();
  }

  /** The chosen bot. It is undefined if a person is chosen. */
  get bot() {
    return this.bots.find((bot) => valueFor(bot) === this.select.value);
  }

  showOptions() {
    const fields = this.bot?.fields ?? [];
    this.options.show(fields);
    this.summary.textContent = this.bot?.summary ?? "";
    this.details.hidden = fields.length === 0;
  }

  /** Returns the choice as the server takes it. */
  read() {
    if (this.bot) {
      return { bot: this.bot.name, options: this.options.read() };
    }
    return { kind: this.select.value };
  }
}

/** Returns a bot's value in the list. The prefix keeps a bot named "guest" apart from a guest. */
function valueFor(bot) {
  return `bot ${bot.name}`;
}

/** Returns the bot to suggest. One that was named after `engine serve` has no summary. */
function defaultBot(bots) {
  const named = bots.find((bot) => !bot.summary);
  return named ?? bots.find((bot) => bot.name === DEFAULT_BOT) ?? bots[0];
}

/** The inputs for the options of a game or a bot. */
class OptionFields {
  element = make("div", { className: "fields" });
  inputs = [];

  show(fields) {
    this.inputs = fields.map(inputFor);
    const labels = fields.map((field, index) => {
      const caption = make("span", {}, field.label);
      return make("label", {}, caption, this.inputs[index], make("small", {}, field.help));
    });
    fill(this.element, labels);
  }

  /** Returns each option's value as text, by the option's name. */
  read() {
    return Object.fromEntries(this.inputs.map((input) => [input.name, textOf(input)]));
  }
}

function inputFor(field) {
  const name = field.name;
  if (field.kind === "flag") {
    return make("input", { name, type: "checkbox", checked: field.default === "True" });
  }
  if (field.kind === "choice") {
    const choices = field.choices.map((choice) =>
      make("option", { value: choice, selected: choice === field.default }, choice),
    );
    return make("select", { name }, choices);
  }
  return make("input", { name, value: field.default, disabled: field.kind === "fixed" });
}

function textOf(input) {
  if (input.type === "checkbox") {
    return input.checked ? "True" : "False";
  }
  return input.value;
}
