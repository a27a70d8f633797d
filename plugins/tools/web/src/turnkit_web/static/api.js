// Talks to the server.

/** A random name for this tab. The server keeps each tab's long work apart. */
export const TAB = randomText();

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
  let data;
  try {
    response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", "X-Token": token },
      body: typeof body === "string" ? body : JSON.stringify(body),
      signal,
    });
    data = await response.json();
  } catch (error) {
    if (signal?.aborted) {
      throw error;
    }
    throw new Error("The server doesn't answer. Your matches go on once engine serve runs again.");
  }
  if (!response.ok) {
    throw new ServerError(data.error, response.status);
  }
  return data;
}

/** Returns the route of a match. */
export function matchPath(id) {
  return `matches/${encodeURIComponent(id)}`;
}

/** Returns a text that nobody can guess. */
export function randomText() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Returns a promise that is kept after so many milliseconds. */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
