# Nix stacks as deep as its default max-call-depth allows: a megabyte to a line.
file=$work/deep-$samples.nix.profile
[[ -f $file ]] || awk -v lines=$((samples / 5000 + 1)) 'BEGIN {
    for (line = 0; line < lines; line++) {
        for (depth = 1; depth < 10000; depth++)
            printf "/nix/store/%032d-source/lib/lists.nix:%d:5:go;", 0, 1 + depth % (line + 2)
        print "primop add 1"
    }
}' >"$file"
compare "top, $(basename "$file")" "profview top '$file'" "wc -l" "wc -l '$file'"
