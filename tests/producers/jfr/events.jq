# From `jfr print --json`, a row for each event with a stack:
# event, time, thread, state, count, bytes or nanoseconds, stack as function:line from the root.
def nanoseconds: capture("PT(?<s>[0-9.]+)S").s | tonumber * 1e9 | round;
def function:
  .method as $m
  | if $m.descriptor == "()L;" or ($m.type.name // "") == "" then $m.name
    else ($m.type.name | sub("(\\$[0-9]+)?[+/.]0x.*"; "") | gsub("/"; ".")) + "." + $m.name end;
def amount:
  if .duration then .duration | nanoseconds
  else [.weight, .tlabSize, .allocationSize, .size | select(. != null and . > 0)][0] // 0 end;

.recording.events[] | .type as $type | .values | select(has("stackTrace"))
| select($type != "jdk.ActiveSetting")
| (.sampledThread // .eventThread) as $thread
| [$type, .startTime, $thread.javaName // $thread.osName, .state // "", .samples // 1, amount,
   ([(select(.stackTrace.truncated) | "[truncated]"),
     (.stackTrace.frames // [] | reverse[]
      | function + (if .lineNumber > 0 then ":\(.lineNumber)" else "" end))] | join(";"))]
| @tsv
