# From real recordings to `top`.
real=$(real_folder) || return 0
compare "top, big.pb.gz" "profview top '$real/big.pb.gz'" "pprof -top" "$(pprof_top) '$real/big.pb.gz'"
compare "top, big.folded" "profview top '$real/big.folded'" "wc -l" "wc -l '$real/big.folded'"
# These are short, so they get more runs, and the time that the go command adds is worth showing.
for peer in "pprof -top:$(pprof_top)" "go tool pprof -top:env CGO_ENABLED=0 go tool pprof -top -symbolize=none"; do
    runs=$((3 * runs)) compare "top, runs/" "profview top '$real/runs'" "${peer%%:*}" "${peer#*:} '$real'/runs/*"
    runs=$((3 * runs)) compare "top, merged.pb.gz" "profview top '$real/merged.pb.gz'" "${peer%%:*}" "${peer#*:} '$real/merged.pb.gz'"
done
