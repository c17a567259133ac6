<?php
// A bot that reads the map, and strikes north or south.
echo 'ATTACK ', 'NS'[mt_rand(0, count(file('map'))) % 2], "\n";
