# Every report and view on extreme shapes, at N and 10N. Work is listed if its processor time or its
# memory grows by more than 2.2 times what its input or its output does, or if it reaches 5 s or
# 1 GiB, where it is stopped, without a huge output to show for it. BENCH_SHAPES chooses shapes.
small_n=$((samples / 250))
views=(flame top tree callers labels timeline source info chart)
works=(
    'top @' 'top @ -n 0 --granularity line' 'top @ --granularity package' 'top @ --fold-recursion'
    'top @ --own-only' 'top @ --focus f1 --ignore "f7$" --hide f2' 'top @ --show-from f3 --prune-from "f9$"'
    'top @ --group-by key0,thread -n 0' 'top @ --where thread=t1 --since +1us'
    'tree @' 'tree @ --invert' 'tree @ --group-by thread' 'callers f1 @' 'callers . @ -n 0' 'source f1 @'
    'asm f1 @' 'traces @' 'labels @ -n 0' 'info @' 'chart @' 'growth @' 'check --capture @'
    'diff @ @.new' 'diff @ @.new --format markdown' 'diff @ @.new --group-by key0 -n 0 --format tsv'
    'convert @ --to '{dot,folded,pprof,speedscope,svg} 'convert @ --to svg --invert'
    'convert @ --to pprof --hide "f[1-9]"' 'convert @ --to folded --group-by key0'
    'convert --diff @ @.new --to svg'
)
for view in "${views[@]}"; do works+=("--keys 'jjlGk,*i*Jg/f1^MnN^M#Rsrh.' @ --view $view" "--keys jcjGi @ @.new --view $view"); done

# write_shape SHAPE N PATH
write_shape() {
    if [[ $1 != files ]]; then bench_shapes "$1" "$2" >"$3" && return; fi
    mkdir -p "$3"
    awk -v folder="$3" -v n=$(($2 / 10)) 'BEGIN { for (i = 0; i < n; i++) {
        file = folder "/" i ".folded"; print "f0;f1", i + 1 "\nf0;f" i, 1 >file; close(file) } }'
}

# Prints the processor seconds, the KiB of memory and the bytes of output, which is cut at 50 MB.
cost() {
    local program=profview line=${1//@/$2} bytes
    [[ $1 == --keys* ]] && program=bench_interact
    bytes=$(eval "(ulimit -t 5; /usr/bin/time -f '%U %S %M' -o '$work/cost' $program ${line//^M/$'\r'} \
        --max-memory 1GiB 2>/dev/null || true) | head -c 50000000 | wc -c")
    tail -1 "$work/cost" | awk -v bytes="$bytes" '{ print $1 + $2, $3, bytes }'
}

# Prints a line that starts with the seconds at 10N, and fails if they or the memory are too many.
try_work() {
    echo "$(cost "$1" "$work/$2-$small_n") $(cost "$1" "$work/$2-$((small_n * 10))")" | awk -v work="$1" '
        function at_least(value, floor) { return value > floor ? value : floor }
        {
            allowed = 2.2 * at_least($6 / at_least($3, 1), 10)
            time = $4 / at_least($1, 0.02)
            printf "%5.2f s %5.0f MiB, %5.1f and %4.1f times those at N: %s\n", $4, $5 / 1024, time, $5 / $2, work
            exit time > allowed || $5 / $2 > allowed || ($3 < 1e7 && ($4 >= 4.9 || $5 > 900000))
        }'
}

printf '%-12s %s\n' shape "the slowest of ${#works[@]} works at $((small_n * 10))"
for shape in ${BENCH_SHAPES:-$(bench_shapes) files}; do
    for n in "$small_n" $((small_n * 10)); do
        write_shape "$shape" "$n" "$work/$shape-$n"
        write_shape "$shape" $((n * 5 / 4)) "$work/$shape-$n.new"
    done
    for one in "${works[@]}"; do
        # A second try tells a steep curve from a slow moment of the machine's.
        line=$(try_work "$one" "$shape") || line=$(try_work "$one" "$shape") || echo "  TOO STEEP  $line" >&3
        echo "$line"
    done 3>"$work/faults" | sort -n | tail -1 | sed "s/^/$(printf '%-13s' "$shape")/"
    cat "$work/faults"
    rm -r "$work/$shape"-*
done
