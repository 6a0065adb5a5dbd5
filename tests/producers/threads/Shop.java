// Two clerks deadlock, three tills wait for orders, and the main thread sleeps.
import java.util.concurrent.*;

public class Shop {
    static void lockBoth(Object first, Object second, CyclicBarrier barrier) {
        synchronized (first) {
            try {
                barrier.await();
            } catch (Exception e) {
                return;
            }
            synchronized (second) {}
        }
    }

    static void takeOrders(BlockingQueue<String> orders) {
        try {
            orders.take();
        } catch (InterruptedException e) {
        }
    }

    public static void main(String[] arguments) throws Exception {
        Object a = new Object(), b = new Object();
        CyclicBarrier barrier = new CyclicBarrier(2);
        BlockingQueue<String> orders = new LinkedBlockingQueue<>();
        new Thread(() -> lockBoth(a, b, barrier), "clerk \"A\"").start();
        new Thread(() -> lockBoth(b, a, barrier), "clerk B").start();
        for (int i = 0; i < 3; i++)
            new Thread(() -> takeOrders(orders), "till-" + i).start();
        Thread.sleep(1000000);
    }
}
