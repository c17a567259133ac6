/* A starter bot. It goes for the rival that is cheapest to finish, by blows or by a push into a trap.
 *
 * The referee runs it once for each command, with the EP left as its argument. Print the command and nothing else.
 * Notes belong on standard error, which the replay keeps: fprintf(stderr, "why\n").
 *
 * It never looks at what its rivals can do next. That is the first thing to improve.
 */

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The largest map has 512 rows of 512 cells and a line end. */
enum { ROOM = 512 * 513 + 32 };

/* A route's length, the way that it starts, and the number of cells before its first bend. */
typedef struct {
    bool found;
    int length, way, straight;
} Route;

static const char WAYS[] = "NESW";

/* The file `map` as one string, so that a cell is an index and a step is an addition. */
static char board[ROOM];
static int steps[4];
static Route routes[ROOM];

static FILE *open_file(const char *name, const char *mode) {
    FILE *file = fopen(name, mode);
    if (!file) {
        perror(name);
        exit(1);
    }
    return file;
}

static void read_file(const char *name, char *text, size_t room) {
    FILE *file = open_file(name, "r");
    text[fread(text, 1, room - 1, file)] = '\0';
    fclose(file);
}

static int find(char symbol) {
    return (int)(strchr(board, symbol) - board);
}

/* Finds the shortest route to each cell that can be reached over floor. */
static void find_routes(void) {
    static int queue[ROOM];
    queue[0] = find('@');
    routes[queue[0]].found = true;
    for (int next = 0, end = 1; next < end; next++) {
        Route route = routes[queue[next]];
        for (int way = 0; way < 4; way++) {
            int ahead = queue[next] + steps[way], length = route.length + 1;
            if (board[ahead] == ' ' && !routes[ahead].found) {
                bool unbent = route.length == 0 || (way == route.way && route.straight == route.length);
                routes[ahead] = (Route){true, length, unbent ? way : route.way, unbent ? length : route.straight};
                queue[end++] = ahead;
            }
        }
    }
}

/* Writes the best command that it finds over `command`. */
static void decide(int ep, char *command, size_t room) {
    int width = find('\n') + 1, least = INT_MAX;
    steps[0] = -width, steps[1] = 1, steps[2] = width, steps[3] = -1;
    find_routes();

    /* `stats` has a line such as `2,9HP` for each player. */
    char stats[256];
    read_file("stats", stats, sizeof stats);
    for (char *line = strtok(stats, "\n"); line; line = strtok(NULL, "\n")) {
        /* Fog may hide a rival. */
        if (line[0] == '@' || !strchr(board, line[0])) continue;
        int rival = find(line[0]), hp = atoi(line + 2);
        for (int way = 0; way < 4; way++) {
            int step = steps[way], cells = 1;
            Route route = routes[rival - step];
            if (!route.found) continue;
            while (strchr(" @", board[rival + cells * step])) cells++;
            bool push = board[rival + cells * step] == '!' && route.length + cells <= ep && cells <= hp;
            int cost = route.length + (push ? cells : hp);
            if (cost >= least) continue;
            least = cost;
            if (route.length > 0) {
                snprintf(command, room, "MOVE %c %d", WAYS[route.way], route.straight);
            } else if (push) {
                snprintf(command, room, "PUSH %c %d", WAYS[way], cells);
            } else {
                snprintf(command, room, "ATTACK %c", WAYS[way]);
            }
        }
    }
}

int main(int argc, char **argv) {
    static char sight[ROOM + 16], last_sight[ROOM + 16];
    int ep = argc > 1 ? atoi(argv[1]) : 0;
    read_file("map", board, sizeof board);

    /* `data` is ours for the whole match. If nothing has changed since the last call, then its command was refused:
     * under some rules a blow costs more EP than is left. */
    snprintf(sight, sizeof sight, "%d\n%s", ep, board);
    read_file("data", last_sight, sizeof last_sight);
    char command[32] = "PASS";
    if (strcmp(sight, last_sight) != 0) decide(ep, command, sizeof command);
    FILE *data = open_file("data", "w");
    fputs(strcmp(command, "PASS") == 0 ? "" : sight, data);
    fclose(data);

    puts(command);
    return 0;
}
