package example.asm;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Rewrites classes of the JDK over and over. See tests/bench/trial/programs.py. */
public final class Rewrite {
    static final double[] rate = new double[4], due = new double[4];
    static final Object[] kept = new Object[4096];
    static final Pattern identifier = Pattern.compile("[A-Za-z_$][A-Za-z0-9_$]*");
    static int sum, next;

    private static final String[] CLASSES = {
        "lang/String", "math/BigInteger", "net/URI", "time/LocalDate", "util/HashMap", "util/Scanner",
        "util/regex/Pattern",
    };

    private static void rewrite(byte[] bytes) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
            @Override
            protected String getCommonSuperClass(String one, String other) {
                return "java/lang/Object";
            }
        };
        new ClassReader(bytes).accept(writer, ClassReader.SKIP_FRAMES);
        sum += writer.toByteArray().length;
    }

    public static void main(String[] arguments) throws Exception {
        List<byte[]> classes = new ArrayList<>();
        for (String name : CLASSES)
            classes.add(Object.class.getResourceAsStream("/java/" + name + ".class").readAllBytes());
        // The recorder samples neither the compiler's threads nor the collector's.
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        int kind = Integer.parseInt(System.getenv("TRIAL_KIND"));
        StringBuilder times = new StringBuilder();
        for (String text : System.getenv("TRIAL_RATES").split(" ")) {
            rate[kind] = Double.parseDouble(text);
            long start = threads.getCurrentThreadCpuTime();
            for (byte[] bytes : classes) rewrite(bytes);
            times.append((threads.getCurrentThreadCpuTime() - start) / 1e9).append(' ');
        }
        System.out.println(times);
    }
}
