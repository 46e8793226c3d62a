#!/usr/bin/env bash
# Cross-builds for aarch64, and checks under qemu-user that every output equals this machine's.
# Needs Debian. MSPROF_PARSE names a native program that is already built.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/.."
source samples/packages.sh
need_build_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user python3 xz-utils

root=$PWD
shared=$(realpath -m "${MSPROF_PARSE_SHARED:-../shared}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
runs=0 files=0 failures=0
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)} PYTHONDONTWRITEBYTECODE=1

# The program is taken from the tarball, and the emulator is given only the cross compiler's runtime.
build_programs() {
    if [[ -z ${MSPROF_PARSE:-} ]]; then
        cmake -S . -B build >/dev/null
        cmake --build build --target msprof-parse >/dev/null
    fi
    ln -s "$(realpath "${MSPROF_PARSE:-build/msprof-parse}")" "$scratch/native"

    src/packaging/aarch64-sysroot.sh
    cmake -S . -B build/aarch64 -DMSPROF_PARSE_WERROR=ON \
        -DCMAKE_TOOLCHAIN_FILE="$root/src/packaging/aarch64-toolchain.cmake" >/dev/null
    cmake --build build/aarch64 >/dev/null
    cpack --config build/aarch64/CPackConfig.cmake -B "$scratch/tarball" >/dev/null
    tar -xf "$scratch"/tarball/*.tar.gz -C "$scratch/tarball" --strip-components=1
    cmp "$scratch/tarball/share/man/man1/msprof-parse.1" build/aarch64/msprof-parse.1
    printf '#!/usr/bin/env bash\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu %q "$@"\n' \
        "$scratch/tarball/bin/msprof-parse" >"$scratch/aarch64"
    chmod +x "$scratch/aarch64"
}

# The two SQLite libraries may lay out one content differently. repr keeps every bit of a real.
dump_database() {
    python3 - "$1" >"$1.txt" <<'EOF'
import sqlite3, sys
database = sqlite3.connect(sys.argv[1])
for kind, name, sql in database.execute("SELECT type, name, sql FROM sqlite_master").fetchall():
    print(sql)
    if kind == "table":
        sys.stdout.writelines(f"{row!r}\n" for row in database.execute(f'SELECT * FROM "{name}"'))
EOF
    rm "$1"
}

# Runs one command line on both sides: stdout, stderr, exit code and files must all be the same.
compare() {
    local side status database
    for side in native aarch64; do
        rm -rf "$scratch/$side.out"
        mkdir "$scratch/$side.out"
        status=0
        (cd "$scratch/$side.out" && "$scratch/$side" "$@" --quiet >stdout 2>stderr) || status=$?
        if ((status != 0 && status != 3)); then
            echo "FAILED on $side with exit $status: $*"
            cat "$scratch/$side.out/stderr"
            failures=$((failures + 1))
        fi
        echo "$status" >"$scratch/$side.out/status"
        while IFS= read -rd '' database; do
            dump_database "$database"
        done < <(find "$scratch/$side.out" -name '*.db' -print0)
    done
    runs=$((runs + 1))
    files=$((files + $(find "$scratch/native.out" -mindepth 2 -type f | wc -l)))
    if ! diff -r "$scratch/native.out" "$scratch/aarch64.out" >"$scratch/difference"; then
        echo "DIFFERENT: $*"
        head -n 10 "$scratch/difference" | cut -c 1-300
        failures=$((failures + 1))
    fi
}

compare_captures() {
    compare export "$1" -o out --type all --analyze --perfetto
    compare summary "$1" --format json
}

compare_job() {
    local ranks=("$1"/*)
    compare cluster "$1" --format json
    compare diff "${ranks[0]}" "${ranks[1]}" --format json
}

generate() {
    python3 "tests/generators/make_$1.py" "${@:2}" >/dev/null
}

compare_constructed() {
    local made=$scratch/constructed generator name
    mkdir "$made"
    compare_captures "$root/samples/constructed-capture"
    for generator in tasks system; do
        for name in $(python3 "tests/generators/make_$generator.py" --list); do
            generate "$generator" "$made/$generator-$name" --case "$name"
            compare_captures "$made/$generator-$name"
        done
    done
    generate training "$made/job" --seed 1 --ranks 4 --steps 3 --layers 2 --slow-rank 1
    compare_captures "$made/job"
    compare_job "$made/job"
    generate ftrace "$made/trace.txt" --megabytes 2
    compare host "$made/trace.txt" --format json
    generate optune "$made/op"
    compare op "$made/op" --format json
}

compare_corpus() {
    local archive folder
    for archive in "$shared"/corpus/*.tar.xz; do
        folder=$scratch/$(basename "$archive" .tar.xz)
        mkdir "$folder"
        tar -xf "$archive" -C "$folder" input
        compare_captures "$folder/input"
    done
    compare_job "$scratch/train-4-ranks/input"
    compare diff "$scratch"/real-a2-l2cache-{small,large}/input --format json
}

compare_field() {
    local field=$scratch/field archive path
    mkdir "$field"
    for archive in "$shared"/field/*.tar.xz; do
        tar -xf "$archive" -C "$field"
    done
    compare_captures "$field/killed"
    shopt -s globstar
    for path in "$field"/{cluster,framework}/**/level[0-9] "$field"/cluster/**/cluster_analysis_output; do
        compare cluster "$path" --format json
    done
    for path in "$field"/ftrace/**; do
        [[ -d $path ]] || compare host "$path" --format json
    done
    for path in "$field"/optune/**/{*.bin,simulator}; do
        compare op "$path" --format json
    done
}

build_programs
echo "== constructed inputs"
compare_constructed
if [[ -d $shared/corpus ]]; then
    echo "== corpus"
    compare_corpus
    echo "== field files"
    compare_field
    echo "== corpus against the reference"
    python3 "$shared/conformance" "$scratch/aarch64" --accept tests/reference-differences.tsv ||
        failures=$((failures + 1))
else
    echo "skipped: the corpus and the field files, since $shared is not here"
fi
echo "aarch64: $runs runs with $files output files compared, $failures failures"
((failures == 0))
