#!/bin/sh
# Print running, success or failed for a job of submit-local.sh.
case $(ps -o stat= -p "$1") in
"" | *Z*) [ "$(cat "build/logs/cluster/$1.status" 2>/dev/null)" = 0 ] && echo success || echo failed ;;
*) echo running ;;
esac
