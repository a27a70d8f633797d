// A ticket is this browser's place in one match: the match's `id`, a secret `token`, and `guest`.
//
// `guest` is the seat that an invitation gave, or null for the host. A page's address names both
// the match and the guest, so each address leads to one ticket, and never to another. The token
// stays in this browser, so the address is safe to share.
import { request } from "./api.js";

const PREFIX = "ticket ";

function keyOf(id, guest) {
  return `${PREFIX}${id} ${guest ?? "host"}`;
}

export function keepTicket(ticket) {
  localStorage.setItem(keyOf(ticket.id, ticket.guest), JSON.stringify(ticket));
}

export function forgetTicket(ticket) {
  localStorage.removeItem(keyOf(ticket.id, ticket.guest));
}

/** Returns a ticket, or null if this browser doesn't have it. */
export function findTicket(id, guest) {
  return JSON.parse(localStorage.getItem(keyOf(id, guest)));
}

export function allTickets() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.map((key) => JSON.parse(localStorage.getItem(key)));
}

/** Returns the part of the address that opens a ticket's match. */
export function addressOf({ id, guest }) {
  return guest === null ? `#match=${id}` : `#match=${id}&guest=${guest}`;
}

/** Opens a match on the server, and goes to its page. */
export async function startMatch(body) {
  const { id, token } = await request("home/start", { body });
  const ticket = { id, guest: null, token };
  keepTicket(ticket);
  location.hash = addressOf(ticket);
}
