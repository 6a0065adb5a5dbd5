package shop;

import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;

/** Burns CPU, allocates, contends, parks and sleeps, with one stack deeper than the JDK keeps. */
public class Shop {
    static final Object till = new Object();
    static volatile Object kept;
    static volatile double sink;

    static double tax(int i) {
        return Math.sqrt(i) % 7;
    }

    static void price(long millis) {
        for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; )
            for (int i = 0; i < 20_000; i++) sink += tax(i);
    }

    static void descend(int depth) {
        if (depth == 0) price(150);
        else descend(depth - 1);
    }

    static void pay() {
        for (int i = 0; i < 3; i++) {
            synchronized (till) {
                price(40);
            }
            LockSupport.parkNanos(till, 5_000_000);
        }
    }

    static void stock() {
        for (int i = 0; i < 40; i++) kept = i % 2 == 0 ? new byte[300_000] : new String[9_000][];
    }

    public static void main(String[] args) throws Exception {
        Thread clerk = new Thread(() -> pay(), "clerk \u00e9\u20ac\ud83d\uded2");
        clerk.start();
        pay();
        clerk.join();
        try (Recording other = new Recording()) {
            other.start(); // starting a recording begins a new chunk
        }
        stock();
        Thread.sleep(120);
        descend(80);
    }
}
