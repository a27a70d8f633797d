// Opens a record. If its match is not over, the person first chooses who sits where.
//
// The record goes to the server as text, since parsing it would round a long seed.
import { request } from "./api.js";
import { fill, make, reportingErrors } from "./dom.js";
import { areReady, SeatPicker } from "./pickers.js";
import { startMatch } from "./tickets.js";

export async function showRecord(main, catalogue, text, leavePage) {
  const found = await request("home/inspect", { body: `{"record": ${text}}` });
  if (found.isOver) {
    await startMatch(`{"record": ${text}}`);
    return;
  }
  const { kind } = catalogue.games.find((game) => game.name === found.game);
  const pickers = found.seats.map(({ side, choice, allowed }, seat) => {
    const picker = new SeatPicker(seat, catalogue, kind, allowed);
    if (choice) {
      picker.set(choice);
    } else {
      picker.suggestBot();
    }
    picker.update(side, { game: found.game, options: found.options });
    return picker;
  });

  const submit = async (event) => {
    event.preventDefault();
    if (await areReady(pickers)) {
      const seats = JSON.stringify(pickers.map((picker) => picker.read()));
      await startMatch(`{"seats": ${seats}, "record": ${text}}`);
    }
  };
  const earlier = found.seats.map(({ side, was }) => `${was} played ${side}`).join(", and ");
  const hasSecrets = found.seats.some(({ allowed }) => allowed !== "anybody");
  const form = make("form", { className: "card", onsubmit: reportingErrors(submit) }, [
    make("h1", {}, `Go on with ${found.game}`),
    make("p", {}, `So far, ${earlier}. Those moves stay theirs. Choose who plays from here.`),
    hasSecrets && make("p", {}, "The match still has secrets, so a person can't take a bot's seat."),
    make("button", { id: "start", className: "primary" }, "Start"),
    ...pickers.map((picker) => picker.element),
  ]);
  leavePage();
  history.pushState(null, "", "#record");
  fill(main, form);
}
