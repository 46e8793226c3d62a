#!/usr/bin/env bash
# Builds msprof-parse, then exports and analyses the bundled capture.
set -euo pipefail
cd "$(dirname "$0")/.."
source samples/packages.sh
# shellcheck disable=SC2119
need_build_packages

cmake -S . -B build >/dev/null
cmake --build build --parallel "$(nproc)" >/dev/null
samples/tour.sh build/msprof-parse build/sample
