# From an export of DeepFlow to `top`. Its stacks are those of the folded workload, mostly distinct,
# so remembering cells helps little. The peer is given the cells bare, with no TSV to parse.
file=$work/deepflow-$samples
if [[ ! -f $file.tsv ]]; then
    bench_generate folded "$samples" 1 | bench_deepflow_cells export "$file.cells" >"$file.part"
    mv "$file.part" "$file.tsv"
fi
compare "top, $(basename "$file.tsv")" "profview top '$file.tsv'" \
    "decompressing each cell once" "bench_deepflow_cells decompress '$file.cells'"
