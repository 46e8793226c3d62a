#!/usr/bin/env bash
# Fuzzes with clang's libFuzzer. Usage: tests/fuzz/run.sh [SECONDS [TARGET...]]   (default: 300, all)
# The corpus grows in build/fuzz/corpus, and an input that shows a fault lands in build/fuzz/faults.
set -euo pipefail
cd "$(dirname "$0")/../.."
source samples/packages.sh
need_build_packages libcmocka-dev python3 clang libclang-rt-dev llvm

seconds=${1:-300}
targets=("${@:2}")
((${#targets[@]})) || targets=(records sampled framework ftrace operator import archive database timeline)
folder=build/fuzz
cmake -S . -B $folder -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link \
    -DCMAKE_BUILD_TYPE=Sanitize -DMSPROF_PARSE_SANITIZE=address,undefined -DMSPROF_PARSE_TESTS=ON >/dev/null
cmake --build $folder --parallel "$(nproc)" --target fuzzer msprof-parse >/dev/null
python3 -B tests/fuzz/seeds.py $folder/msprof-parse $folder/corpus
mkdir -p $folder/faults

# Every run writes its files, so they belong in memory.
TMPDIR=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
export TMPDIR ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=32
trap 'rm -rf "$TMPDIR"' EXIT
for target in "${targets[@]}"; do
    echo "== $target"
    corpora=("$folder/corpus/$target")
    [[ ! -d tests/fuzz/regressions/$target ]] || corpora+=("tests/fuzz/regressions/$target")
    # With this many edges, the entropic schedule takes most of the time, and counters bloat the corpus.
    FUZZ_TARGET=$target $folder/tests/fuzz/fuzzer "${corpora[@]}" -max_total_time="$seconds" \
        -entropic=0 -use_counters=0 -timeout=10 -malloc_limit_mb=512 \
        -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix="$folder/faults/$target-"
done
