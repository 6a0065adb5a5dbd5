# Names, lines and inlined calls for 100,000 distinct addresses, spread evenly over a binary's code.
# GCC's libasan is C++ and comes with its DWARF. The small library, built here, is addr2line's best
# case. BENCH_BINARY names a third, which must be a library or PIE linked by GNU ld.
root=$here/../..
[[ -f $work/small.so ]] ||
    cc -std=c17 -D_GNU_SOURCE -O2 -g -fPIC -shared -I"$root/src" -o "$work/small.so" "$root"/src/{base,model,names,check,query,query/*}/*.c
for binary in "$(realpath "$(gcc -print-file-name=libasan.so)")" "$work/small.so" ${BENCH_BINARY:+"$BENCH_BINARY"}; do
    read -r size start < <(objdump -h "$binary" | awk '$2 == ".text" { print $3, $4 }')
    count=$((16#$size < 100000 ? 16#$size : 100000))
    for ((i = 0; i < count; i++)); do
        printf '%x\n' $((16#$start + i * 16#$size / count))
    done >"$work/addresses"
    bench_addresses "$binary" <"$work/addresses" >"$work/addresses.pprof"
    compare "top, $count addresses in $(basename "$binary")" "profview top '$work/addresses.pprof'" \
        "addr2line -f -i" "addr2line -f -i -e '$binary' <'$work/addresses'"
done
compare "the last again" "profview top '$work/addresses.pprof'" \
    "top --no-symbolize" "profview top --no-symbolize '$work/addresses.pprof'"
