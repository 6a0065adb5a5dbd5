# Folded stacks from the spans of a trace, in nanoseconds or calls: jq -r --arg type time|calls -f spans.jq
# Each span's cost is its length less its children's, so spans must nest. Of two spans of the same
# time, the caller is the one written later, or with $first "caller", earlier.
def ns: . * 1000 | round;
def paired:
  reduce (map(select(.ph == "B" or .ph == "E")) | sort_by(.ts, .order))[] as $edge ({open: [], spans: []};
    if $edge.ph == "B" then .open += [$edge]
    elif .open == [] then .
    else .spans += [.open[-1] | {name, from: (.ts | ns), to: ($edge.ts | ns),
                                 order: (if $first == "caller" then .order else $edge.order end)}]
         | .open |= .[:-1] end)
  | .spans[];
def whole:
  .[] | select(.ph == "X" and .dur != null and (.args["avg ms"] == null))
  | {name, from: (.ts | ns), to: ((.ts | ns) + (.dur | ns)), order};

[(.traceEvents? // .) | to_entries | map(.value + {order: .key}) | group_by([.pid, .tid])[]
 | [whole, paired] | sort_by(.from, -.to, if $first == "caller" then .order else -.order end)
 | foreach .[] as $span ([]; map(select(.to > $span.from)) + [$span];
     map(.name | gsub(";"; ":")) as $names
     | if $type == "calls" then {stack: $names, value: 1}
       else {stack: $names, value: ($span.to - $span.from)},
            {stack: $names[:-1], value: ($span.from - $span.to)} end)]
| map(select(.stack != [])) | group_by(.stack)[]
| (map(.value) | add) as $sum | select($sum > 0) | "\(.[0].stack | join(";")) \($sum)"
