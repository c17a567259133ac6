// A starter bot. It goes for the rival that is cheapest to finish, by blows or by a push into a trap.
//
// The referee runs it once for each command, with the EP left as its argument. Print the command and nothing else.
// Notes belong on standard error, which the replay keeps: Console.Error.WriteLine("why").
//
// It keeps to C# 6, so that Mono compiles it as well as .NET.
//
// It never looks at what its rivals can do next. That is the first thing to improve.

using System;
using System.Collections.Generic;
using System.IO;

// A route's length, the way that it starts (an index into `Ways`), and the number of cells before its first bend.
sealed class Route
{
    public int Length { get; }
    public int Way { get; }
    public int Straight { get; }

    public Route(int length, int way, int straight)
    {
        Length = length;
        Way = way;
        Straight = straight;
    }
}

static class Program
{
    const string Ways = "NESW";

    // The shortest route to each cell that can be reached over floor.
    static Dictionary<int, Route> FindRoutes(string board, int[] steps)
    {
        int me = board.IndexOf('@');
        var routes = new Dictionary<int, Route> { [me] = new Route(0, 0, 0) };
        var queue = new Queue<int>();
        queue.Enqueue(me);
        while (queue.Count > 0)
        {
            int cell = queue.Dequeue();
            Route route = routes[cell];
            for (int way = 0; way < steps.Length; way++)
            {
                int ahead = cell + steps[way], length = route.Length + 1;
                if (board[ahead] != ' ' || routes.ContainsKey(ahead)) continue;
                bool unbent = route.Length == 0 || (way == route.Way && route.Straight == route.Length);
                routes[ahead] = unbent ? new Route(length, way, length) : new Route(length, route.Way, route.Straight);
                queue.Enqueue(ahead);
            }
        }
        return routes;
    }

    // Chooses a command. `board` is the file `map` as one string, so that a cell is an index and a step is an addition.
    // `stats` has a line such as `2,9HP` for each player.
    static string Decide(string board, string[] stats, int ep)
    {
        int width = board.IndexOf('\n') + 1;
        int[] steps = { -width, 1, width, -1 };
        var routes = FindRoutes(board, steps);
        int least = int.MaxValue;
        string command = "PASS";
        foreach (string line in stats)
        {
            if (line[0] == '@') continue;
            int rival = board.IndexOf(line[0]), hp = int.Parse(line.Substring(2).Replace("HP", ""));
            for (int way = 0; way < steps.Length; way++)
            {
                int step = steps[way];
                // To strike this way, we must stand on the rival's other side.
                if (!routes.ContainsKey(rival - step)) continue;
                Route route = routes[rival - step];
                // A pushed rival slides over floor, and the cell that we are leaving, until it meets something.
                int cells = 1;
                while (board[rival + cells * step] == ' ' || board[rival + cells * step] == '@') cells++;
                bool push = board[rival + cells * step] == '!' && route.Length + cells <= ep && cells <= hp;
                int cost = route.Length + (push ? cells : hp);
                if (cost >= least) continue;
                least = cost;
                string strike = push ? $"PUSH {Ways[way]} {cells}" : $"ATTACK {Ways[way]}";
                command = route.Length > 0 ? $"MOVE {Ways[route.Way]} {route.Straight}" : strike;
            }
        }
        return command;
    }

    static void Main(string[] args)
    {
        int ep = int.Parse(args[0]);
        string board = File.ReadAllText("map");

        // `data` is ours for the whole match. If nothing has changed since the last call, then its command was refused:
        // under some rules a blow costs more EP than is left.
        string sight = $"{ep}\n{board}";
        bool stuck = File.ReadAllText("data") == sight;
        string command = stuck ? "PASS" : Decide(board, File.ReadAllLines("stats"), ep);
        File.WriteAllText("data", command == "PASS" ? "" : sight);

        Console.WriteLine(command);
    }
}
