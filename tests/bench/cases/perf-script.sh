# From the text of `perf script` to `top`: 1 GB at the usual size.
file=$work/workload-$samples.perf.txt
if [[ ! -f $file ]]; then
    bench_perf_script $((samples * 1000)) <"$(folded_file)" >"$file.part"
    mv "$file.part" "$file"
fi
compare "top, $(basename "$file")" "profview top '$file'" "wc -l" "wc -l '$file'"
