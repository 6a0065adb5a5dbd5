# From a `perf record -g` recording to `top`, with every caller, name and inlined frame, beside the
# flat report of perf. BENCH_PERF_DATA names another recording.
file=$(perf_data_file) || return 0
compare "top, $(basename "$file")" "profview top '$file'" \
    "perf report, flat" "perf report --stdio --no-children -g none --sort sym -i '$file'"
