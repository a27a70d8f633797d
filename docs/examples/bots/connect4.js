// A Connect Four bot that speaks UGI. It wins if it can, blocks if it must, and else plays near
// the middle. Run it with: node connect4.js
const COLUMNS = 7;
const ROWS = 6;
const MIDDLE = 3;
const WIN_SCORE = 100;
const BLOCK_SCORE = 10;
const DIRECTIONS = [[1, 0], [0, 1], [1, 1], [1, -1]];

let board; // Each column is a list of discs from the bottom. A disc is the player 0 or 1.
let mover;

// Sets up the board from words such as: startpos moves 4 4 5
function readPosition(words) {
  board = Array.from({ length: COLUMNS }, () => []);
  mover = 0;
  for (const name of words.slice(2)) {
    board[Number(name) - 1].push(mover);
    mover = 1 - mover;
  }
}

// Returns how many of this player's discs lie next to a cell, in one direction.
function runLength(column, row, across, up, player) {
  let steps = 1;
  // Off the board, `?.` gives undefined, which is no player.
  while (board[column + steps * across]?.[row + steps * up] === player) steps++;
  return steps - 1;
}

// Returns whether this player's disc in this column would make four in a row.
function wins(column, player) {
  const row = board[column].length;
  for (const [across, up] of DIRECTIONS) {
    const ahead = runLength(column, row, across, up, player);
    const behind = runLength(column, row, -across, -up, player);
    if (behind + 1 + ahead >= 4) return true;
  }
  return false;
}

// Returns the column to play, from 0. Your search goes here.
function choose() {
  let bestColumn = 0;
  let bestScore = -Infinity;
  for (let column = 0; column < COLUMNS; column++) {
    if (board[column].length === ROWS) continue;
    let score = -Math.abs(column - MIDDLE);
    if (wins(column, mover)) score += WIN_SCORE;
    if (wins(column, 1 - mover)) score += BLOCK_SCORE;
    if (score > bestScore) {
      bestColumn = column;
      bestScore = score;
    }
  }
  return bestColumn;
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [command, ...words] = line.trim().split(/\s+/);
  if (command === "ugi") console.log("id name Starter\nugiok");
  if (command === "isready") console.log("readyok");
  if (command === "position") readPosition(words);
  if (command === "go") console.log(`bestmove ${choose() + 1}`);
  if (command === "quit") process.exit();
});
