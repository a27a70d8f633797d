// The page that an invitation's link opens. A seat is taken only by a click on its button.
import { matchPath, randomText, request } from "./api.js";
import { button, fill, make, paragraphs } from "./dom.js";
import { addressOf, allTickets, findTicket, forgetTicket, keepTicket } from "./tickets.js";

const FORBIDDEN = 403;

export async function showInvitation(main, id, guest, invitation) {
  const ownTicket = guest === null ? null : findTicket(id, guest);
  if (ownTicket) { // This browser has used the link before, so it gives the same seat again.
    await join(ownTicket, invitation);
    return;
  }
  const offer = await request(`${matchPath(id)}/invitation`, { body: { invitation } });
  const takeSeat = () => join({ id, guest: offer.seat, token: randomText() }, invitation);
  const otherTicket = findTicket(id, null) ?? allTickets().find((ticket) => ticket.id === id);
  const content = otherTicket ? warning(offer, otherTicket, takeSeat) : welcome(offer, takeSeat);
  fill(main, make("section", { className: "card" }, content));
  document.title = `Invitation to ${offer.game} - Turnkit`;
}

function welcome({ game, side, rules }, takeSeat) {
  return [
    make("h1", {}, `You are invited to play ${game}`),
    make("p", {}, `The seat is ${side}'s. Once you take it, it belongs to this browser.`),
    button(`Play as ${side}`, takeSeat, { id: "join", className: "primary" }),
    make("div", { className: "dim" }, paragraphs(rules)),
  ];
}

/** Returns what a person is told who has a place in this match already. */
function warning({ side, seat }, ticket, takeSeat) {
  const goBack = () => location.replace(addressOf(ticket));
  const renew = async () => {
    await request(`${matchPath(ticket.id)}/invite`, { body: { guest: seat }, token: ticket.token });
    goBack();
  };
  const buttons = [
    button("Back to my own seat", goBack, { className: "primary" }),
    ticket.guest === null && button("Make a new link", renew),
    button(`Play as ${side} too, in this tab`, takeSeat, { id: "join" }),
  ];
  return [
    make("h1", {}, "This link is for your opponent"),
    make("p", {}, `You are in this match already. The link gives ${side}'s seat, and is still unused.`),
    make("div", { className: "buttons" }, buttons),
  ];
}

async function join(ticket, invitation) {
  keepTicket(ticket); // It is kept first, since the server's answer may be lost.
  try {
    await request(`${matchPath(ticket.id)}/join`, { body: { invitation }, token: ticket.token });
  } catch (error) {
    if (error.status === FORBIDDEN) {
      forgetTicket(ticket);
    }
    throw error;
  }
  location.replace(addressOf(ticket));
}
