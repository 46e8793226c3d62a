#!/usr/bin/env bash
# Fuzzes with clang's libFuzzer. Usage: tests/fuzz/run.sh [EXECUTIONS [TARGET...]]   (default: a million, all)
# The corpus grows in build/fuzz/corpus, and an input that shows a fault lands in build/fuzz/faults.
set -euo pipefail
cd "$(dirname "$0")/../.."
source samples/packages.sh
need_build_packages libcmocka-dev python3 clang libclang-rt-dev llvm

executions=${1:-1000000}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets <tests/fuzz/targets.txt
folder=build/fuzz
# Not all of "undefined": its checks of pointers are slow, add little to AddressSanitizer's, and
# object to the harmless NULL + 0 of an empty array.
checks=address,signed-integer-overflow,integer-divide-by-zero,shift,float-cast-overflow
checks+=,array-bounds,vla-bound,bool,builtin,nonnull-attribute,unreachable
# Tracing the comparisons of integers costs a fifth of the time, and the seeds hold every record type.
tracing="-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp"
cmake -S . -B $folder -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS="$tracing" \
    -DCMAKE_BUILD_TYPE=Sanitize -DMSPROF_PARSE_SANITIZE=$checks -DMSPROF_PARSE_TESTS=ON >/dev/null
cmake --build $folder --parallel "$(nproc)" --target fuzzer replay msprof-parse >/dev/null
python3 -B tests/fuzz/seeds.py $folder/msprof-parse $folder/corpus
mkdir -p $folder/faults

# Every run writes its files, so they belong in memory.
TMPDIR=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
export TMPDIR ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=4
trap 'rm -rf "$TMPDIR"' EXIT

# fuzz TARGET ARGUMENT...   Counters would bloat the corpus.
fuzz() {
    FUZZ_TARGET=$1 $folder/tests/fuzz/fuzzer -use_counters=0 -timeout=10 -malloc_limit_mb=512 -print_funcs=0 \
        -artifact_prefix="$folder/faults/$1-" "${@:2}"
}

# libFuzzer leaves each input behind that it has found a smaller one for.
minimise() {
    local corpus=$folder/corpus/$1
    mkdir -p "$corpus.least" && fuzz "$1" -merge=1 "$corpus.least" "$corpus" &&
        rm -r "$corpus" && mv "$corpus.least" "$corpus"
}

status=0
for target in "${targets[@]}"; do
    log=$folder/$target.log
    # Fast inputs get more of the time, and few edges count as rare.
    if ! fuzz "$target" "$folder/corpus/$target" -runs="$executions" -entropic_scale_per_exec_time=1 \
        -entropic_feature_frequency_threshold=31 2>"$log" || ! minimise "$target" 2>"$folder/$target-merge.log" ||
        ! $folder/tests/fuzz/replay "$target" "$folder/corpus/$target" 2>>"$log"; then
        tail -n 60 "$log"
        status=1
        continue
    fi
    awk -v target="$target" '/^#[0-9]+/ { runs = substr($1, 2); edges[runs] = $4 }
        END { for (at in edges) if (at + 0 <= runs / 2 && edges[at] > half) half = edges[at]
              print target ": " runs " executions, " edges[runs] " edges, " half " of them at half time" }' "$log"
done
exit $status
