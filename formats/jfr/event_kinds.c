#include "formats/jfr/event_kinds.h"

static const struct jfr_event_kind kinds[] = {
    {"jdk.ExecutionSample", .measure = JFR_CPU},
    {"jdk.CPUTimeSample", JFR_CPU_TIME, .duration = "samplingPeriod"},
    {"jdk.NativeMethodSample", .measure = JFR_NATIVE},
    {"profiler.WallClockSample", JFR_WALL, .count = "samples"},
    {"profiler.WallClockSleeping", JFR_WALL, .count = "samplesCount", .state = "STATE_SLEEPING"},
    {"jdk.ObjectAllocationInNewTLAB", JFR_TLAB_ALLOCATION, .bytes = "tlabSize",
     .class = "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", JFR_TLAB_ALLOCATION, .bytes = "allocationSize",
     .class = "objectClass"},
    {"jdk.ObjectAllocationSample", JFR_SAMPLED_ALLOCATION, .bytes = "weight",
     .class = "objectClass"},
    {"profiler.LiveObject", JFR_LIVE, .bytes = "allocationSize", .class = "objectClass"},
    {"profiler.Malloc", JFR_MALLOC, .bytes = "size"},
    {"jdk.JavaMonitorEnter", JFR_LOCK, .duration = "duration", .class = "monitorClass"},
    {"profiler.NativeLock", JFR_NATIVE_LOCK, .duration = "duration"},
    {"jdk.ThreadPark", JFR_PARK, .duration = "duration", .class = "parkedClass"},
    {"jdk.JavaMonitorWait", JFR_WAIT, .duration = "duration", .class = "monitorClass"},
    {"jdk.ThreadSleep", JFR_SLEEP, .duration = "duration"},
    {"jdk.SocketRead", JFR_SOCKET_READ, .duration = "duration", .bytes = "bytesRead",
     .peer = "host"},
    {"jdk.SocketWrite", JFR_SOCKET_WRITE, .duration = "duration", .bytes = "bytesWritten",
     .peer = "host"},
    {"jdk.FileRead", JFR_FILE_READ, .duration = "duration", .bytes = "bytesRead", .peer = "path"},
    {"jdk.FileWrite", JFR_FILE_WRITE, .duration = "duration", .bytes = "bytesWritten",
     .peer = "path"},
    {"jdk.FileForce", JFR_FILE_FORCE, .duration = "duration", .peer = "path"},
    {"jdk.JavaExceptionThrow", JFR_EXCEPTION, .class = "thrownClass"},
    {"jdk.JavaErrorThrow", JFR_ERROR, .class = "thrownClass"},
    {"jdk.OldObjectSample", JFR_OLD_OBJECT, .bytes = "objectSize", .class = "type"},
};

const struct jfr_event_kind *jfr_event_kind(struct span event) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_is(event, kinds[i].event))
            return &kinds[i];
    return NULL;
}
