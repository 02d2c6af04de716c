#!/bin/sh
# A scheduler of one machine: start the job script in the background, and print its id.
# The job leaves its exit status in a file named by that id, unless it is killed first.
mkdir -p build/logs/cluster
nohup sh -c 'ended=build/logs/cluster/$$.status; rm -f $ended; sh "$1"; echo $? >$ended' job "$1" \
    >"build/logs/cluster/$(basename "$1").log" 2>&1 &
echo $!
