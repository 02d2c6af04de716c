#!/bin/sh
# A scheduler of one machine: start the job script in the background, and print its id.
mkdir -p build/logs/cluster
nohup sh "$1" >"build/logs/cluster/$(basename "$1").log" 2>&1 &
echo $!
