# The viewer, drawing into a canvas rather than a terminal.
file=$(pprof_file 1)
compare "first screen, $(basename "$file")" "bench_interact --first-screen '$file'" "profview top" "profview top '$file'"
small=$here/../fixtures/shop.cpu.pprof
compare "first screen, $(basename "$small")" "bench_interact --first-screen '$small'" "/bin/true" "/bin/true"
bench_interact "$file"
if real=$(real_folder); then
    echo big.pb.gz
    BENCH_CODE='ssa\..*e' BENCH_LABEL=tid bench_interact "$real/big.pb.gz"
fi
