# From a file to `top`.
file=$(pprof_file 1)
compare "top, $(basename "$file")" "profview top '$file'" "pprof -top" "$(pprof_top) '$file'"
file=$(folded_file)
compare "top, $(basename "$file")" "profview top '$file'" "wc -l" "wc -l '$file'"
