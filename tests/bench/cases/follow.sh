# A day of heap snapshots, a minute apart, with 3,000 stacks each; then the same as windows, whose counts add up.
minutes=$((2 + samples * 1438 / 1000000))
halves="--base-time +0s..+$((minutes / 2))m --new-time +$((minutes / 2))m..+${minutes}m"
for kind in snapshot window; do
    mkdir -p "$work/day"
    for ((minute = 0; minute < minutes; minute++)); do bench_shapes $kind "$minute" >"$work/day/$minute"; done
    for options in '--view flame' '--view timeline' '--view timeline --type alloc_space' "$halves" \
        "$halves --view timeline" "$halves --view timeline --type alloc_space"; do
        [[ $kind == snapshot || $options == *alloc_space ]] || continue
        echo "${kind}s: $options" && printf '  '
        # shellcheck disable=SC2086
        bench_follow --follow "$work/day" $options
    done
    rm -r "$work/day"
done
