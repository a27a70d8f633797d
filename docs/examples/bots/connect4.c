/* A Connect Four bot that speaks UGI. It wins if it can, blocks if it must, and else plays
 * near the middle. Build it with: cc -O2 -o bot connect4.c */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 7, ROWS = 6 };
enum { WIN_SCORE = 100, BLOCK_SCORE = 10 };

static int board[COLUMNS][ROWS]; /* A cell is 0 if it is empty, or else the player 1 or 2. */
static int heights[COLUMNS];     /* How many discs each column holds. */
static int mover;

static int opponent(int player) {
    return player == 1 ? 2 : 1;
}

static int is_on_board(int column, int row) {
    return column >= 0 && column < COLUMNS && row >= 0 && row < ROWS;
}

/* Returns how many of this player's discs lie next to a cell, in one direction. */
static int run_length(int column, int row, int across, int up, int player) {
    int count = 0;
    column += across;
    row += up;
    while (is_on_board(column, row) && board[column][row] == player) {
        count++;
        column += across;
        row += up;
    }
    return count;
}

/* Returns whether this player's disc in this column would make four in a row. */
static int wins(int column, int player) {
    static const int directions[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    int row = heights[column];
    for (int i = 0; i < 4; i++) {
        int across = directions[i][0];
        int up = directions[i][1];
        int ahead = run_length(column, row, across, up, player);
        int behind = run_length(column, row, -across, -up, player);
        if (behind + 1 + ahead >= 4) return 1;
    }
    return 0;
}

/* Returns the column to play, from 0. Your search goes here. */
static int choose(void) {
    int best_column = 0;
    int best_score = -COLUMNS;
    for (int column = 0; column < COLUMNS; column++) {
        if (heights[column] == ROWS) continue;
        int score = -abs(column - COLUMNS / 2);
        if (wins(column, mover)) score += WIN_SCORE;
        if (wins(column, opponent(mover))) score += BLOCK_SCORE;
        if (score > best_score) {
            best_column = column;
            best_score = score;
        }
    }
    return best_column;
}

/* Sets up the board from the rest of the line, such as: startpos moves 4 4 5 */
static void read_position(void) {
    memset(board, 0, sizeof board);
    memset(heights, 0, sizeof heights);
    mover = 1;
    for (char *word = strtok(NULL, " \r\n"); word != NULL; word = strtok(NULL, " \r\n")) {
        int column = atoi(word) - 1; /* A word that is no number gives -1. */
        if (column < 0 || column >= COLUMNS || heights[column] == ROWS) continue;
        board[column][heights[column]] = mover;
        heights[column]++;
        mover = opponent(mover);
    }
}

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        char *command = strtok(line, " \r\n");
        if (command == NULL) continue;
        if (strcmp(command, "ugi") == 0) puts("id name Starter\nugiok");
        if (strcmp(command, "isready") == 0) puts("readyok");
        if (strcmp(command, "position") == 0) read_position();
        if (strcmp(command, "go") == 0) printf("bestmove %d\n", choose() + 1);
        if (strcmp(command, "quit") == 0) break;
        fflush(stdout); /* Without this, the referee never hears the answer. */
    }
    return 0;
}
