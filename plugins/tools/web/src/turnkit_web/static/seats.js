// The list of the seats, with a link for each seat that waits for a guest.
import { button, fill, make, setText } from "./dom.js";

const COLORS = {
  Black: "#23272e",
  White: "#f8f8f4",
  Grey: "#8d97a1",
  Red: "#d9433b",
  Orange: "#ec8b2e",
  Yellow: "#f4c935",
  Green: "#3f9e57",
  Cyan: "#27a3b4",
  Blue: "#3574d0",
  Magenta: "#b654b0",
};
const LOCAL_HOSTS = ["127.0.0.1", "localhost", "[::1]"];

/** Returns a dot in a side's colour, or an empty text if the side is not named for a colour. */
export function swatch(side) {
  if (!Object.hasOwn(COLORS, side)) {
    return "";
  }
  const dot = make("span", { className: "swatch" });
  dot.style.background = COLORS[side];
  return dot;
}

export class Seats {
  list = make("ul", { className: "seats" });
  invitations = make("div");
  shownLinks = ""; // the invitations that are shown, to tell whether they have changed

  constructor(match) {
    this.match = match;
  }

  show() {
    const { view, trial } = this.match;
    const items = view.seats.map(({ side, who, isToMove }) => {
      const className = isToMove && !trial ? "turn" : "";
      return make("li", { className, title: who }, swatch(side), make("b", {}, side), " ", who);
    });
    fill(this.list, items);

    const links = view.seats.map((seat) => seat.invitation).join();
    if (links !== this.shownLinks) {
      this.shownLinks = links;
      fill(this.invitations, view.seats.map((seat, number) => seat.invitation && this.invitation(seat, number)));
    }
  }

  invitation({ side, invitation }, seat) {
    const { ticket, catalogue, connection } = this.match;
    const query = catalogue.key ? `?key=${catalogue.key}` : "";
    const link = make("input", {
      value: `${location.origin}/${query}#match=${ticket.id}&guest=${seat}&join=${invitation}`,
      readOnly: true,
      name: `link ${seat}`,
      onfocus: () => link.select(),
    });
    const copy = button("Copy", () => {
      link.select();
      // The newer way to the clipboard needs https.
      setText(copy, document.execCommand("copy") ? "Copied" : "Copy");
    });
    const renew = button("Make a new link", () => connection.act("invite", { guest: seat }));
    let advice = `Send this link to whoever plays ${side}. It works for one person.`;
    if (LOCAL_HOSTS.includes(location.hostname)) {
      advice += " Other computers can open it only if the server was started with --host.";
    }
    const buttons = make("div", { className: "buttons" }, copy, renew);
    return make("div", { className: "invitation" }, make("label", {}, advice, link), buttons);
  }
}
