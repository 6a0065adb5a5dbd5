# From a file to `top`.
file=$(pprof_file 1)
go tool pprof -h >/dev/null 2>&1 || true # newer versions of Go build the tool on first use
compare "top, $(basename "$file")" "profview top '$file'" "go tool pprof -top" "go tool pprof -top '$file'"
file=$(folded_file)
compare "top, $(basename "$file")" "profview top '$file'" "wc -l" "wc -l '$file'"
