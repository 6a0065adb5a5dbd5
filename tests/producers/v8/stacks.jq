# Folded stacks from a .cpuprofile in the flat form: jq -r --arg type samples|time -f stacks.jq
def name:
  (.url | sub("^file://"; "") | gsub("%20"; " ")) as $file
  | if .functionName != "" then .functionName
    elif .lineNumber < 0 then ["(anonymous)", $file | select(. != "")] | join(" ")
    else "(anonymous) \(if $file == "" then "script" + .scriptId else $file end)"
         + ":\(.lineNumber + 1):\(.columnNumber + 1)" end
  | gsub(";"; ":");

(.nodes | map({key: "\(.id)", value: (.callFrame | name)}) | from_entries) as $name
| ([.nodes[] | {key: "\(.children[]?)", value: "\(.id)"}] | from_entries) as $parent
| (.endTime | round) as $stop
| [[foreach .timeDeltas[] as $delta (.startTime | round; . + $delta)], .samples] | transpose
| sort_by(.[0]) as $samples
| [range($samples | length)
   | {node: "\($samples[.][1])",
      value: (if $type == "samples" then 1 else ($samples[. + 1][0] // $stop) - $samples[.][0] end)}]
| group_by(.node)
| map({stack: ([.[0].node | recurse($parent[.] // empty) | $name[.]] | reverse[1:] | join(";")),
       value: (map(.value) | add)})
| group_by(.stack)[] | select(any(.value > 0)) | "\(.[0].stack) \(map(.value) | add)"
