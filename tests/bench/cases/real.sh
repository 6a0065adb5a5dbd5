# From real recordings to `top`.
real=$(real_folder) || return 0
compare "top, big.pb.gz" "profview top '$real/big.pb.gz'" "pprof -top" "$(pprof_top) '$real/big.pb.gz'"
compare "top, big.folded" "profview top '$real/big.folded'" "wc -l" "wc -l '$real/big.folded'"
compare "top, runs/" "profview top '$real/runs'" "pprof -top" "$(pprof_top) '$real'/runs/*"
compare "top, merged.pb.gz" "profview top '$real/merged.pb.gz'" "pprof -top" "$(pprof_top) '$real/merged.pb.gz'"
