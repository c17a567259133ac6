# A bot that reads the map, and strikes north or south.
puts "ATTACK #{"NS"[rand(File.readlines("map").size) % 2]}"
