// Talks to the server. A match's token stays in this browser, so its address is safe to share.

/** An error that the server has answered with. */
class ServerError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Sends a request to a route under /api, and returns the data of the answer.
 * With a `body`, which is an object or JSON text, the request is a POST.
 */
export async function request(path, { body, token = "", signal } = {}) {
  let response;
  try {
    response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", "X-Token": token },
      body: typeof body === "string" ? body : JSON.stringify(body),
      signal,
    });
  } catch (error) {
    if (signal?.aborted) {
      throw error;
    }
    throw new Error("The server doesn't answer. Is engine serve still running?");
  }
  const data = await response.json();
  if (!response.ok) {
    throw new ServerError(data.error, response.status);
  }
  return data;
}

/** Returns the route of a match. */
export function matchPath(id) {
  return `matches/${encodeURIComponent(id)}`;
}

/** Keeps a match's token for this tab, and for later tabs unless they have one already. */
export function keepToken(id, token) {
  sessionStorage.setItem(id, token);
  if (!localStorage.getItem(id)) {
    localStorage.setItem(id, token);
  }
}

/** Returns a match's token. Two tabs may hold two seats, so the tab's own token comes first. */
export function tokenOf(id) {
  return sessionStorage.getItem(id) ?? localStorage.getItem(id) ?? "";
}

/** Opens a match on the server, and goes to its page. */
export async function startMatch(body) {
  const { id, token } = await request("matches", { body });
  keepToken(id, token);
  location.hash = `match=${id}`;
}
