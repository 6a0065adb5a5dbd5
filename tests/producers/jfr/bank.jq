# From `jfr print --json`, what each sample type of Bank's recording adds up to.
def nanoseconds: capture("PT(?<s>[0-9.]+)S").s | tonumber * 1e9 | round;
def of($type): [.recording.events[] | select(.type == "jdk." + $type).values];
def transfers($type; $name; bytes):
  of($type) | {"\($name)s": length, "\($name)_time": (map(.duration | nanoseconds) | add),
               "\($name)_bytes": (map([bytes, 0] | max) | add)};

transfers("SocketRead"; "socket_read"; .bytesRead)
+ transfers("SocketWrite"; "socket_write"; .bytesWritten)
+ transfers("FileRead"; "file_read"; .bytesRead)
+ transfers("FileWrite"; "file_write"; .bytesWritten)
+ (transfers("FileForce"; "file_force"; 0) | del(.file_force_bytes))
+ (of("OldObjectSample") | group_by(.startTime) | last
   | {old_objects: length, old_object_space: (map(.objectSize) | add)})
+ {errors: (of("JavaErrorThrow") | length), alloc_samples: (of("ObjectAllocationSample") | length),
   cpu_time_samples: (of("CPUTimeSample") | length),
   lost: (of("CPUTimeSamplesLost") | map(.lostSamples) | add)}
