# Ten times the samples, and a tenth of them. Always on generated files.
large=$(workload $((samples * 10)) 1) usual=$(workload "$samples" 1) small=$(workload $((samples / 10)) 1)
compare "top, $(basename "$large")" "profview top '$large'" "$(basename "$usual")" "profview top '$usual'"
compare "top, $(basename "$small")" "profview top '$small'" "pprof -top" "$(pprof_top) '$small'"
