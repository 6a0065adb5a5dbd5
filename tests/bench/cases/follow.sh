# A day of heap snapshots, a minute apart, with 3,000 stacks each.
mkdir -p "$work/day"
for ((minute = 0; minute < 2 + samples * 1438 / 1000000; minute++)); do bench_shapes snapshot "$minute" >"$work/day/$minute"; done
for view in flame timeline; do
    printf '%-10s' $view
    bench_follow --follow "$work/day" --view $view
done
rm -r "$work/day"
