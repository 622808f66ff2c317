#!/usr/bin/env bash
# Fuzzes each target, or those named, and prints a line for each. Usage: fuzz.sh BUILD_DIR SECONDS [TARGET...]
set -euo pipefail

build=$1
seconds=$2
shift 2

# fuzz_one PROGRAM TARGET: the corpus is kept, so that the next run goes on from it.
fuzz_one() {
  local folder=$build/fuzz/$2 verdict=clean
  mkdir -p "$folder/corpus"
  FUZZ_TARGET=$2 FUZZ_CORPUS=$folder/corpus "$1" "$folder/corpus" -max_total_time="$seconds" -max_len=32768 -timeout=10 \
    -malloc_limit_mb=512 -artifact_prefix="$folder/" -print_final_stats=1 >"$folder/log" 2>&1 || verdict="FAILED, see $folder/log"
  printf '%-16s %9s inputs, %5s edges: %s\n' "$2" "$(awk '/number_of_executed_units/ { print $2 }' "$folder/log")" \
    "$(grep -o 'cov: [0-9]*' "$folder/log" | tail -n 1 | cut -c 6-)" "$verdict"
  [[ $verdict == clean ]]
}
export -f fuzz_one
export build seconds

for program in "$build"/tests/fuzz/fuzz_*; do
  # A finding that is not yet mended fails the replay, but its target has been named by then.
  for target in $("$program" 2>/dev/null || true); do
    if [[ $# -eq 0 || " $* " == *" $target "* ]]; then printf '%s\0' "$program" "$target"; fi
  done
done | xargs -0 -n 2 -P "${FUZZ_JOBS:-$(nproc)}" bash -c 'fuzz_one "$@"' fuzz
