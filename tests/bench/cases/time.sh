# Timeline and Chart, drawing into a canvas, at the usual size and ten times that. BENCH_PERF_DATA
# adds a recording.
if [[ ${BENCH_PERF_DATA:-} ]]; then
    basename "$BENCH_PERF_DATA"
    bench_interact --time "$BENCH_PERF_DATA"
fi
for count in "$samples" "$((samples * 10))"; do
    file=$work/timed-$count.pb.zst
    [[ -f $file ]] || { bench_generate timed "$count" 1 | zstd -q -1 >"$file.part" && mv "$file.part" "$file"; }
    basename "$file"
    bench_interact --time "$file"
done
