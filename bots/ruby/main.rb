# frozen_string_literal: true

# A starter bot. It goes for the rival that is cheapest to finish, by blows or by a push into a trap.
#
# The referee runs it once for each command, with the EP left as its argument. Print the command and nothing else.
# Notes belong on standard error, which the replay keeps: warn "why".
#
# It never looks at what its rivals can do next. That is the first thing to improve.

# A route's length in cells, the way that it starts, and the number of cells before its first bend.
Route = Struct.new(:distance, :way, :straight)

# The shortest route to each cell that can be reached over floor.
def find_routes(board, steps)
  routes = { board.index("@") => Route.new(0, nil, 0) }
  queue = routes.keys
  while (cell = queue.shift)
    route = routes[cell]
    steps.each do |way, step|
      ahead = cell + step
      next if board[ahead] != " " || routes.key?(ahead)

      distance = route.distance + 1
      unbent = route.distance.zero? || (way == route.way && route.straight == route.distance)
      routes[ahead] = unbent ? Route.new(distance, way, distance) : Route.new(distance, route.way, route.straight)
      queue << ahead
    end
  end
  routes
end

# Chooses a command. `board` is the file `map` as one string, so that a cell is an index and a step is an addition.
# `stats` has a line such as `2,9HP` for each player.
def decide(board, stats, ep)
  width = board.index("\n") + 1
  steps = { "N" => -width, "E" => 1, "S" => width, "W" => -1 }
  routes = find_routes(board, steps)
  best = { cost: Float::INFINITY, command: "PASS" }
  stats.scan(/^(\d),(\d+)HP/) do |id, health|
    # Fog may hide a rival.
    rival = board.index(id) or next
    hp = health.to_i
    steps.each do |way, step|
      # To strike this way, we must stand on the rival's other side.
      route = routes[rival - step]
      next unless route

      # A pushed rival slides over floor, and the cell that we are leaving, until it meets something.
      cells = 1
      cells += 1 while [" ", "@"].include?(board[rival + cells * step])
      push = board[rival + cells * step] == "!" && route.distance + cells <= ep && cells <= hp
      cost = route.distance + (push ? cells : hp)
      next if cost >= best[:cost]

      strike = push ? "PUSH #{way} #{cells}" : "ATTACK #{way}"
      best = { cost: cost, command: route.distance.zero? ? strike : "MOVE #{route.way} #{route.straight}" }
    end
  end
  best[:command]
end

ep = Integer(ARGV.fetch(0))
board = File.read("map")

# `data` is ours for the whole match. If nothing has changed since the last call, then its command was refused:
# under some rules a blow costs more EP than is left.
sight = "#{ep}\n#{board}"
stuck = File.read("data") == sight
command = stuck ? "PASS" : decide(board, File.read("stats"), ep)
File.write("data", command == "PASS" ? "" : sight)

puts command
