// The choice of who sits in one seat: a person, or a bot with its options.
//
// The server tries a chosen bot on the chosen game, so that nobody begins a match that the bot
// can't play.
import { request, TAB } from "./api.js";
import { make, setText } from "./dom.js";
import { OptionFields } from "./fields.js";

const PEOPLE = { person: "You, at this screen", guest: "Somebody else, by a link" };
const ALL_ROUND_BOT = "mcts"; // It plays every kind of game within its time, so it needs no trial.

export class SeatPicker {
  setting = null; // the game and its options
  isSuggestion = false; // whether the page has chosen the bot, and not the user
  tried = ""; // what was last tried, as JSON text
  trial = Promise.resolve();
  verdict = {}; // the server's answer to that: a `problem` with an option, or a `doubt`

  /** `allowed` is "people", "bots" or "anybody". */
  constructor(seat, catalogue, gameKind, allowed) {
    this.seat = seat;
    const suitable = catalogue.players.filter((bot) => gameKind !== "hidden" || bot.kind === "any");
    this.bots = allowed === "people" ? [] : suitable;
    const people = allowed === "bots" ? [] : Object.entries(PEOPLE);
    this.select = make(
      "select",
      { name: `p${seat + 1}`, onchange: () => this.onChoice() },
      people.map(([kind, text]) => new Option(text, kind)),
      this.bots.map((bot) => new Option(`The bot ${bot.name}`, valueFor(bot))),
    );
    this.side = make("b");
    this.note = make("small", { ariaLive: "polite" });
    this.options = new OptionFields(() => this.tryBot());
    this.details = make("details", {}, make("summary", {}, "Its options"), this.options.element);
    const label = make("label", {}, this.side, this.select);
    this.element = make("div", { className: "picker" }, label, this.note, this.details);
    this.showOptions();
  }

  /** The chosen bot. It is undefined if a person is chosen. */
  get bot() {
    return this.bots.find((bot) => valueFor(bot) === this.select.value);
  }

  /** Chooses a bot that was named after `engine serve`, or else the all-round one. */
  suggestBot() {
    const named = this.bots.find((bot) => !bot.summary);
    const bot = named ?? this.bots.find((each) => each.name === ALL_ROUND_BOT) ?? this.bots[0];
    if (bot) {
      this.set({ bot: bot.name });
      this.isSuggestion = true;
    }
  }

  /** Makes a choice, which is given as `read` returns it. */
  set({ kind, bot, options }) {
    this.select.value = kind ?? valueFor({ name: bot });
    this.showOptions(options);
  }

  /** Returns the choice as the server takes it. */
  read() {
    if (this.bot) {
      return { bot: this.bot.name, options: this.options.read() };
    }
    return { kind: this.select.value };
  }

  update(side, setting) {
    setText(this.side, side);
    this.setting = setting;
    this.tryBot();
  }

  onChoice() {
    this.isSuggestion = false;
    this.showOptions();
    this.tryBot();
  }

  showOptions(values = {}) {
    const fields = this.bot?.fields ?? [];
    this.options.show(fields, values);
    this.details.classList.toggle("unused", fields.length === 0);
    this.details.open &&= fields.length > 0;
    this.showNote(this.bot?.summary ?? "");
  }

  showNote(text, isProblem = false) {
    setText(this.note, text);
    this.note.classList.toggle("problem", isProblem);
  }

  /** Has the server try the choice, unless it has done so already. */
  tryBot() {
    const body = { ...this.setting, choice: this.read(), seat: this.seat, tab: TAB };
    const tried = JSON.stringify(body);
    if (tried !== this.tried) {
      this.tried = tried;
      this.verdict = {};
      this.trial = this.bot ? this.askServer(body, tried) : Promise.resolve();
    }
  }

  async askServer(body, tried) {
    const bot = this.bot;
    const withMove = bot.name !== ALL_ROUND_BOT;
    this.showNote(withMove ? `Checking that ${bot.name} can play this game…` : bot.summary);
    // If the trial itself fails, the match will show whatever is wrong.
    const verdict = await request("home/trial", { body: { ...body, withMove } }).catch(() => ({}));
    if (tried !== this.tried) {
      return;
    }
    this.verdict = verdict;
    this.options.mark(verdict.field, verdict.problem);
    this.details.open ||= Boolean(verdict.problem);
    if (!verdict.doubt) {
      this.showNote(bot.summary);
    } else if (this.isSuggestion && this.bots.some((each) => each.name === ALL_ROUND_BOT)) {
      this.set({ bot: ALL_ROUND_BOT });
      this.tryBot();
      await this.trial;
      this.showNote(`${verdict.doubt} So ${ALL_ROUND_BOT} is chosen.`);
    } else {
      this.showNote(`${verdict.doubt} Choose another player, or press Start to play anyway.`, true);
    }
  }
}

/** Waits for the trials, and returns whether to start. A doubt that is new stops that once. */
export async function areReady(pickers) {
  for (const picker of pickers) {
    picker.tryBot();
    const wasWarned = Boolean(picker.verdict.doubt);
    picker.note.scrollIntoView({ block: "nearest" });
    await picker.trial;
    if (picker.verdict.problem) {
      picker.options.goToProblem();
      return false;
    }
    if (picker.verdict.doubt && !wasWarned) {
      picker.note.scrollIntoView({ block: "center" });
      return false;
    }
  }
  return pickers.every((picker) => picker.element.isConnected); // The user may have moved on.
}

/** Returns a bot's value in the list. The prefix keeps a bot named "guest" apart from a guest. */
function valueFor(bot) {
  return `bot ${bot.name}`;
}
