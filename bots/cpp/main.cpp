// A starter bot. It goes for the rival that is cheapest to finish, by blows or by a push into a trap.
//
// The referee runs it once for each command, with the EP left as its argument. Print the command and nothing else.
// Notes belong on standard error, which the replay keeps: std::cerr << "why\n".
//
// It never looks at what its rivals can do next. That is the first thing to improve.

#include <array>
#include <fstream>
#include <iostream>
#include <limits>
#include <queue>
#include <sstream>
#include <string>
#include <unordered_map>

// A direction's letter, and what a step that way adds to a cell.
struct Direction {
    char way;
    int step;
};

using Directions = std::array<Direction, 4>;

// A route's length, the way that it starts, and the number of cells before its first bend.
struct Route {
    int length = 0;
    char way = ' ';
    int straight = 0;
};

std::string read_file(const std::string &name) {
    std::ostringstream text;
    text << std::ifstream(name).rdbuf();
    return text.str();
}

int find_cell(const std::string &board, char symbol) {
    return static_cast<int>(board.find(symbol));
}

// The shortest route to each cell that can be reached over floor.
std::unordered_map<int, Route> find_routes(const std::string &board, const Directions &directions) {
    const int me = find_cell(board, '@');
    std::unordered_map<int, Route> routes{{me, Route{}}};
    std::queue<int> queue;
    for (queue.push(me); !queue.empty(); queue.pop()) {
        const int cell = queue.front();
        const Route route = routes.at(cell);
        for (const auto [way, step] : directions) {
            const int ahead = cell + step, length = route.length + 1;
            if (board[ahead] != ' ' || routes.contains(ahead)) continue;
            const bool unbent = route.length == 0 || (way == route.way && route.straight == route.length);
            routes[ahead] = unbent ? Route{length, way, length} : Route{length, route.way, route.straight};
            queue.push(ahead);
        }
    }
    return routes;
}

// Chooses a command. `board` is the file `map` as one string, so that a cell is an index and a step is an addition.
// `stats` has a line such as `2,9HP` for each player.
std::string decide(const std::string &board, const std::string &stats, int ep) {
    const int width = find_cell(board, '\n') + 1;
    const Directions directions{{{'N', -width}, {'E', 1}, {'S', width}, {'W', -1}}};
    const auto routes = find_routes(board, directions);
    int least = std::numeric_limits<int>::max();
    std::string command = "PASS";
    std::istringstream lines(stats);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with('@')) continue;
        const int rival = find_cell(board, line[0]), hp = std::stoi(line.substr(2));
        for (const auto [way, step] : directions) {
            // To strike this way, we must stand on the rival's other side.
            if (!routes.contains(rival - step)) continue;
            const Route route = routes.at(rival - step);
            // A pushed rival slides over floor, and the cell that we are leaving, until it meets something.
            int cells = 1;
            while (board[rival + cells * step] == ' ' || board[rival + cells * step] == '@') cells++;
            const bool push = board[rival + cells * step] == '!' && route.length + cells <= ep && cells <= hp;
            const int cost = route.length + (push ? cells : hp);
            if (cost >= least) continue;
            least = cost;
            if (route.length > 0) {
                command = std::string("MOVE ") + route.way + ' ' + std::to_string(route.straight);
            } else if (push) {
                command = std::string("PUSH ") + way + ' ' + std::to_string(cells);
            } else {
                command = std::string("ATTACK ") + way;
            }
        }
    }
    return command;
}

int main(int argc, char **argv) {
    const int ep = argc > 1 ? std::stoi(argv[1]) : 0;
    const std::string board = read_file("map");

    // `data` is ours for the whole match. If nothing has changed since the last call, then its command was refused:
    // under some rules a blow costs more EP than is left.
    const std::string sight = std::to_string(ep) + '\n' + board;
    const bool stuck = read_file("data") == sight;
    const std::string command = stuck ? "PASS" : decide(board, read_file("stats"), ep);
    std::ofstream("data") << (command == "PASS" ? "" : sight);

    std::cout << command << '\n';
}
