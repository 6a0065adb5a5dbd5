# Comparing two profiles, beside opening one of them.
base=$(pprof_file 1)
new=$(pprof_file 2)
compare "diff, $(basename "$base") and $(basename "$new")" "profview diff '$base' '$new'" \
    "top of one" "profview top '$base'"
