package bank;

import com.sun.management.ThreadMXBean;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.*;
import jdk.jfr.Recording;

/** Records itself, after allocating much on threads that live on. It prints what the JVM counted for one.
 *  With the argument "bare", only allocation samples are recorded. */
public class Bank {
    static final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final List<byte[]> kept = new ArrayList<>();
    static volatile Object sink;

    static void allocate(int megabytes) {
        for (int i = 0; i < megabytes; i++) {
            sink = new byte[1_000_000];
            java.util.concurrent.locks.LockSupport.parkNanos(2_000_000);
        }
    }

    static void fail(int amount) {
        throw new IllegalArgumentException();
    }

    static void fail(String[] names, java.util.Date day) {
        throw new NoSuchElementException();
    }

    static void fail(String[] names, java.sql.Date day) {
        throw new AssertionError();
    }

    static void repeat(int times, Runnable job) {
        for (int i = 0; i < times; i++)
            try {
                job.run();
            } catch (Throwable expected) {
            }
    }

    static void transfer() throws Exception {
        try (var out = new RandomAccessFile("journal", "rw")) {
            for (int i = 0; i < 4; i++) out.write(new byte[3000]);
            out.getChannel().force(true);
            out.seek(0);
            while (out.read(new byte[5000]) > 0) {}
        }
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
             var client = new Socket(server.getInetAddress(), server.getLocalPort());
             var peer = server.accept()) {
            peer.getOutputStream().write(new byte[700]);
            peer.close();
            client.getInputStream().readAllBytes();
        }
    }

    static void work(Recording recording) throws Exception {
        repeat(7, () -> fail(1));
        repeat(5, () -> fail(null, new java.util.Date()));
        repeat(3, () -> fail(null, new java.sql.Date(0)));
        transfer();
        for (int i = 0; i < 20; i++) kept.add(new byte[500_000]);
        System.gc();
        recording.dump(Path.of("early.jfr"));
    }

    public static void main(String[] args) throws Exception {
        var isBare = args.length > 0;
        var clerk = Executors.newSingleThreadExecutor(job -> new Thread(job, "clerk"));
        var clerkId = clerk.submit(() -> Thread.currentThread().threadId()).get();
        clerk.submit(() -> allocate(300)).get();
        if (!isBare) Thread.startVirtualThread(() -> allocate(400)).join();
        allocate(200);
        transfer(); // reads the JDK's configuration, whose path is not wanted in the file

        var recording = new Recording();
        recording.enable("jdk.ObjectAllocationSample").with("throttle", "1000/s");
        if (!isBare) {
            for (var event : ("ActiveSetting ThreadStart JavaExceptionThrow JavaErrorThrow SocketRead "
                    + "SocketWrite FileRead FileWrite FileForce OldObjectSample").split(" "))
                recording.enable("jdk." + event).withStackTrace();
            recording.enable("jdk.OldObjectSample").with("cutoff", "0 ns");
            recording.enable("jdk.JavaExceptionThrow").with("throttle", "5000/s");
            recording.enable("jdk.ThreadAllocationStatistics").with("period", "everyChunk");
            recording.enable("jdk.CPUTimeSample").with("throttle", "10ms");
            recording.enable("jdk.CPUTimeSamplesLost");
        }
        recording.start();
        long before = threads.getThreadAllocatedBytes(clerkId);
        var young = new Thread(() -> sink = new byte[9_000_000], "young");
        young.start();
        young.join();
        if (!isBare) {
            work(recording);
            Thread.startVirtualThread(() -> allocate(20)).join();
            Thread.ofVirtual().name("auditor").start(() -> allocate(10)).join();
        }
        clerk.submit(() -> allocate(30)).get();
        System.out.println(threads.getThreadAllocatedBytes(clerkId) - before);
        System.gc();
        recording.stop();
        recording.dump(Path.of("bank.jfr"));
        clerk.shutdown();
    }
}
