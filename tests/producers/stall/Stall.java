// As stall.c, but the holder is one of the workers, and as busy as the others.
package stall;

import java.nio.file.Path;
import java.time.Duration;
import jdk.jfr.Recording;

public class Stall {
    static final Object LOG = new Object();
    static volatile long sink;
    static long start;

    static double nowMs() {
        return (System.nanoTime() - start) / 1e6;
    }

    static void parseRequest() {
        for (double end = nowMs() + 1; nowMs() < end;)
            for (int i = 0; i < 5000; i++) sink += i;
    }

    static void renderPage() {
        for (double end = nowMs() + 2; nowMs() < end;)
            for (int i = 0; i < 5000; i++) sink += i;
    }

    static void appendLog() {
        synchronized (LOG) {
            sink++;
        }
    }

    static void compactLog() {
        synchronized (LOG) {
            for (double end = nowMs() + 200; nowMs() < end;)
                for (int i = 0; i < 5000; i++) sink += i;
        }
    }

    static void serve(boolean compacts) {
        while (nowMs() < 2400) {
            parseRequest();
            appendLog();
            renderPage();
            if (compacts && nowMs() > 1200) {
                compactLog();
                compacts = false;
            }
            java.util.concurrent.locks.LockSupport.parkNanos(4_000_000);
        }
    }

    public static void main(String[] arguments) throws Exception {
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ActiveSetting");
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
            recording.enable("jdk.JavaMonitorEnter").withThreshold(Duration.ofMillis(10)).withStackTrace();
            recording.start();
            start = System.nanoTime();
            Thread[] workers = new Thread[4];
            for (int i = 0; i < workers.length; i++) {
                final boolean compacts = i == 2;
                workers[i] = new Thread(() -> serve(compacts), "worker-" + (i + 1));
                workers[i].start();
            }
            for (Thread worker : workers) worker.join();
            recording.stop();
            recording.dump(Path.of("stall.jfr"));
        }
    }
}
