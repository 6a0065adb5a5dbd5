# Names, lines and inlined calls for 100,000 distinct addresses, spread evenly over the code of
# profview's own sources built at -O2 -g. BENCH_BINARY names another library or PIE to use.
binary=${BENCH_BINARY:-$work/symbols.so}
if [[ ! -f $binary ]]; then
    root=$here/../..
    cc -std=c17 -D_GNU_SOURCE -O2 -g -fPIC -shared -I"$root/src" -o "$binary" "$root"/src/{base,model,query}/*.c
fi
read -r size start < <(objdump -h "$binary" | awk '$2 == ".text" { print $3, $4 }')
count=$((16#$size < 100000 ? 16#$size : 100000))
for ((i = 0; i < count; i++)); do
    printf '%x\n' $((16#$start + i * 16#$size / count))
done >"$work/addresses"
bench_addresses "$binary" <"$work/addresses" >"$work/addresses.pprof"
compare "top by line, $count addresses" "profview top -n 0 --granularity line '$work/addresses.pprof'" \
    "addr2line -f -i" "addr2line -f -i -e '$binary' <'$work/addresses'"
