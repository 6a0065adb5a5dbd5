# A day of heap snapshots, a minute apart, with 3,000 stacks each.
mkdir -p "$work/day"
for ((minute = 0; minute < 2 + samples * 1438 / 1000000; minute++)); do bench_shapes snapshot "$minute" >"$work/day/$minute"; done
halves="--base-time +0s..+$((minute / 2))m --new-time +$((minute / 2))m..+${minute}m"
for options in '--view flame' '--view timeline' '--view timeline --type alloc_space' "$halves" "$halves --view timeline"; do
    echo "$options" && printf '  '
    # shellcheck disable=SC2086
    bench_follow --follow "$work/day" $options
done
rm -r "$work/day"
