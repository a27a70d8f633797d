// The names and the sentences that describe a match.

export const CHANCE = -1;

export function seatName(seat) {
  return seat === CHANCE ? "chance" : `p${seat + 1}`;
}

/** Returns what to call whoever sits in a seat. */
export function occupantName({ name, isMine, isBot }) {
  if (isBot) {
    return name;
  }
  if (!isMine) {
    return "somebody else";
  }
  return name === "human" ? "you" : `you, for ${name}`;
}

/** Returns the line that says how the match stands. A screen reader announces it. */
export function statusText({ view, trial, at }) {
  if (trial) {
    if (trial.turn === null) {
      return "Analysis: the game ends here.";
    }
    return `Analysis: try a move for ${seatName(trial.turn)}.`;
  }
  if (at !== null) {
    return `After ${at} of ${view.history.length}.`;
  }
  if (view.isOver || view.problem) {
    return view.result ?? view.problem;
  }
  return lastMoveText(view) + nextMoveText(view);
}

function lastMoveText(view) {
  const last = view.history.at(-1);
  // In a hidden game, a step without a seat is something that was seen, and no move.
  if (!last || last.seat === null) {
    return "";
  }
  const verb = last.seat === CHANCE ? "gave" : "played";
  return `${seatName(last.seat)} ${verb} ${last.name}. `;
}

function nextMoveText(view) {
  if (view.toMove !== null) {
    const ownSeats = view.seats.filter((seat) => seat.isMine);
    return ownSeats.length > 1 ? `Your move, ${seatName(view.toMove)}.` : "Your move.";
  }
  if (view.isPaused) {
    return "Stopped.";
  }
  if (view.isSolving) {
    return "Showing a solution…";
  }
  if (view.seats[view.turn]?.isBot) {
    return `${seatName(view.turn)} is thinking…`;
  }
  return "Waiting…";
}
