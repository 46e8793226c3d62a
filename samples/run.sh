#!/usr/bin/env bash
# Builds msprof-parse and exports the bundled capture, which is constructed, not from hardware.
set -euo pipefail
cd "$(dirname "$0")/.."
source samples/packages.sh
# shellcheck disable=SC2119
need_build_packages

cmake -S . -B build >/dev/null
cmake --build build --parallel "$(nproc)" >/dev/null
echo "Exporting samples/constructed-capture (constructed, not from hardware):"
build/msprof-parse samples/constructed-capture -o build/sample --type all --analyze
find build/sample -type f | sort
