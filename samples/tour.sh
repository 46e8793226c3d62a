#!/usr/bin/env bash
# Shows the main commands on the bundled capture. Usage: samples/tour.sh PROGRAM OUT
set -euo pipefail
program=$1 out=$2 capture=$(dirname "$0")/constructed-capture

show() {
    printf '\n$ %s\n' "$program $*"
    "$program" "$@"
}

echo "The capture $capture is constructed, not from hardware."
show "$capture" -o "$out" --type all --analyze
"$program" report "$capture" --html "$out/report.html" >/dev/null
find "$out" -type f | sort
show summary "$capture"
show advise "$capture"
printf '\nOpen %s in a browser: it is the page of "report". The manual begins at docs/README.md.\n' "$out/report.html"
