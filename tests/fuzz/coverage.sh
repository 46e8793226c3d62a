#!/usr/bin/env bash
# Prints the lines of src/ that the corpus of tests/fuzz/run.sh reaches: by target, and then by folder.
# build/fuzz-coverage/lines.txt shows each line of src/read/ with its count.
set -euo pipefail
cd "$(dirname "$0")/../.."
source samples/packages.sh
need_build_packages libcmocka-dev python3 clang libclang-rt-dev llvm

folder=build/fuzz-coverage
replay=$folder/tests/fuzz/replay
cmake -S . -B $folder -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DMSPROF_PARSE_TESTS=ON \
    -DCMAKE_C_FLAGS="-fprofile-instr-generate -fcoverage-mapping" >/dev/null
cmake --build $folder --parallel "$(nproc)" --target replay >/dev/null

# print_share LABEL PROFILE SOURCES
print_share() {
    llvm-cov report $replay --instr-profile="$2" "$3" |
        awk -v label="$1" '$1 == "TOTAL" { print label ": " $8 - $9 " of " $8 " lines, " $10 }'
}

rm -f $folder/*.prof*
while read -r target; do
    LLVM_PROFILE_FILE=$folder/$target.profraw $replay "$target" "build/fuzz/corpus/$target" 2>/dev/null
    llvm-profdata merge "$folder/$target.profraw" -o "$folder/$target.profdata"
    print_share "$target" "$folder/$target.profdata" src
done <tests/fuzz/targets.txt
llvm-profdata merge $folder/*.profraw -o $folder/all.profdata
for sources in src/read/*/ src/*/; do
    # For a folder that the targets do not link, llvm-cov would report on all sources.
    [[ $sources =~ ^src/(cli|dropin|packaging)/ ]] || print_share "$sources" $folder/all.profdata "$sources"
done
llvm-cov show $replay --instr-profile=$folder/all.profdata src/read >$folder/lines.txt
