#!/usr/bin/env bash
# Builds and runs the tests. Usage: tests/run.sh [plain|address|thread]...   (default: plain)
set -euo pipefail
cd "$(dirname "$0")/.."
source samples/packages.sh
need_build_packages libcmocka-dev python3 python3-pandas groff-base
# Elsewhere, as on Ubuntu, Chromium is no plain package, and the browser tests may be skipped.
if grep -qx ID=debian /etc/os-release; then
    need_packages chromium chromium-driver
fi

# The package's pandas is for the distribution's Python, which may not be the first on the PATH.
python=()
if /usr/bin/python3 -c 'import pandas' 2>/dev/null; then
    python=(-DPython3_EXECUTABLE=/usr/bin/python3)
fi

declare -A settings=(
    [plain]="-DCMAKE_BUILD_TYPE=Release"
    [address]="-DCMAKE_BUILD_TYPE=Sanitize -DMSPROF_PARSE_SANITIZE=address,undefined,float-cast-overflow"
    [thread]="-DCMAKE_BUILD_TYPE=Sanitize -DMSPROF_PARSE_SANITIZE=thread"
)
# ThreadSanitizer leaves these out: they are slow under it, and run on one thread or repeat others' commands.
not_for_threads='^fuzz/|^unit/test_(database|repetition)$|test_(attribution|balance|databases|timelines|verify)_real$'
not_for_threads+='|test_(balance|interface|keeping|limits|sampling|slips|switches|units_950)$'
(($#)) || set -- plain
for flavour in "$@"; do
    read -ra options <<<"${settings[$flavour]:?is not plain, address or thread}"
    folder=build/test-$flavour
    echo "== $flavour build"
    cmake -S . -B "$folder" -DMSPROF_PARSE_TESTS=ON -DMSPROF_PARSE_WERROR=ON "${options[@]}" "${python[@]}" \
        >/dev/null
    cmake --build "$folder" --parallel "$(nproc)" >/dev/null
    launcher=()
    # ThreadSanitizer cannot start under the wide address randomisation of recent kernels.
    if [[ $flavour != plain ]] && setarch -R true 2>/dev/null; then
        launcher=(setarch -R)
    fi
    choice=()
    [[ $flavour != thread ]] || choice=(--exclude-regex "$not_for_threads")
    (cd "$folder" && "${launcher[@]}" ctest --parallel "$(nproc)" --output-on-failure "${choice[@]}")
done
