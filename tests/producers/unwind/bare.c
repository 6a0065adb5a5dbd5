/* Needs no C library, so that any processor's compiler can build it. */
#define KEPT __attribute__((noinline))

static volatile long sink;
static volatile int three = 3;

KEPT void leaf(volatile char *bytes) {
    sink += bytes[0]++;
}

KEPT long recurse(int depth) {
    char frame[depth + 1];
    leaf(frame);
    return depth ? recurse(depth - 1) + frame[0] * sink : 0;
}

KEPT void wide(void) {
    char frame[300];
    const long before = sink;
    leaf(frame);
    sink += recurse(three) + before;
}

#ifdef __aarch64__
KEPT long call_kernel(long number, long a, long b, long c, long d) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                     x2 __asm__("x2") = c, x3 __asm__("x3") = d;
    /* The emulator steps over a system call and what follows it at once. */
    __asm__ volatile("svc 0; nop; nop" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
    return x0;
}

KEPT void on_signal(int number) {
    char frame[1] = {(char)number};
    leaf(frame);
}

void restore(void);
void undescribed(void (*callee)(void));

KEPT void run(void) {
    enum { SIGACTION = 134, GETPID = 172, KILL = 129, EXIT = 93, SIGUSR1 = 10, SA_RESTORER = 0x4000000 };
    const long action[] = {(long)on_signal, SA_RESTORER, (long)restore, 0};
    undescribed(wide);
    call_kernel(SIGACTION, SIGUSR1, (long)action, 0, 8);
    call_kernel(KILL, call_kernel(GETPID, 0, 0, 0, 0), SIGUSR1, 0, 0);
    call_kernel(EXIT, 0, 0, 0, 0);
}

/* `undescribed` keeps its frame record at the bottom of a larger frame, as GCC does. */
__asm__(".globl _start, restore, undescribed\n"
        "_start: .cfi_startproc; .cfi_undefined x30; mov x29, 0; bl run; .cfi_endproc; nop\n"
        "restore: mov x8, 139; svc 0\n"
        "undescribed: stp x29, x30, [sp, -64]!; mov x29, sp; blr x0; ldp x29, x30, [sp], 64; ret");
#else
KEPT void run(void) {
    __asm__ volatile("int3" ::: "memory");
    wide();
    __asm__ volatile("int3" ::: "memory");
}

__asm__(".globl _start\n"
        "_start: .cfi_startproc; .cfi_undefined eip; call run; .cfi_endproc");
#endif
