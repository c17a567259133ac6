// A starter bot. It goes for the rival that is cheapest to finish, by blows or by a push into a trap.
//
// The referee runs it once for each command, with the EP left as its argument. Print the command and nothing else.
// Notes belong on standard error, which the replay keeps: fmt.Fprintln(os.Stderr, "why").
//
// It never looks at what its rivals can do next. That is the first thing to improve.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"strconv"
	"strings"
)

// A direction is its letter, and what a step that way adds to a cell.
type direction struct {
	way  string
	step int
}

// A route is its length, the way that it starts, and the number of cells before its first bend.
type route struct {
	length   int
	way      string
	straight int
}

// findRoutes returns the shortest route to each cell that can be reached over floor.
func findRoutes(board string, directions []direction) map[int]route {
	me := strings.Index(board, "@")
	routes := map[int]route{me: {}}
	for queue := []int{me}; len(queue) > 0; queue = queue[1:] {
		cell := queue[0]
		for _, dir := range directions {
			ahead := cell + dir.step
			if _, seen := routes[ahead]; seen || board[ahead] != ' ' {
				continue
			}
			path := routes[cell]
			if unbent := path.length == 0 || (dir.way == path.way && path.straight == path.length); unbent {
				path.way = dir.way
				path.straight++
			}
			path.length++
			routes[ahead] = path
			queue = append(queue, ahead)
		}
	}
	return routes
}

// decide chooses a command. The board is the file `map` as one string, so that a cell is an index and a step is an
// addition. The stats have a line such as `2,9HP` for each player.
func decide(board, stats string, ep int) string {
	width := strings.Index(board, "\n") + 1
	directions := []direction{{"N", -width}, {"E", 1}, {"S", width}, {"W", -1}}
	routes := findRoutes(board, directions)
	least, command := math.MaxInt, "PASS"
	for _, line := range strings.Fields(stats) {
		id, health, _ := strings.Cut(line, ",")
		if id == "@" {
			continue
		}
		rival, hp := strings.Index(board, id), number(strings.TrimSuffix(health, "HP"))
		for _, dir := range directions {
			// To strike this way, we must stand on the rival's other side.
			path, reachable := routes[rival-dir.step]
			if !reachable {
				continue
			}
			// A pushed rival slides over floor, and the cell that we are leaving, until it meets something.
			cells := 1
			for board[rival+cells*dir.step] == ' ' || board[rival+cells*dir.step] == '@' {
				cells++
			}
			cost, plan := path.length+hp, "ATTACK "+dir.way
			if board[rival+cells*dir.step] == '!' && path.length+cells <= ep && cells <= hp {
				cost, plan = path.length+cells, fmt.Sprintf("PUSH %s %d", dir.way, cells)
			}
			if path.length > 0 {
				plan = fmt.Sprintf("MOVE %s %d", path.way, path.straight)
			}
			if cost < least {
				least, command = cost, plan
			}
		}
	}
	return command
}

func readFile(name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		log.Fatal(err)
	}
	return string(text)
}

func number(text string) int {
	value, err := strconv.Atoi(text)
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ep := number(os.Args[1])
	board := readFile("map")

	// `data` is ours for the whole match. If nothing has changed since the last call, then its command was refused:
	// under some rules a blow costs more EP than is left.
	sight := fmt.Sprintf("%d\n%s", ep, board)
	command := "PASS"
	if readFile("data") != sight {
		command = decide(board, readFile("stats"), ep)
	}
	if command == "PASS" {
		sight = ""
	}
	if err := os.WriteFile("data", []byte(sight), 0o644); err != nil {
		log.Fatal(err)
	}

	fmt.Println(command)
}
