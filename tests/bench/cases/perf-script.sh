# From the text of `perf script` to `top`: 1 GB at the usual size.
file=$(perf_text_file)
compare "top, $(basename "$file")" "profview top '$file'" "wc -l" "wc -l '$file'"
