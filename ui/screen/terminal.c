#include "ui/screen/terminal.h"

#include "base/favour.h"
#include "base/memory.h"
#include "ui/screen/keyboard.h"
#include "ui/screen/libcurses.h"
#include "ui/screen/painter.h"

#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

/* Few entries of terminfo name these, and a terminal without the mode ignores them. */
#define BRACKET_PASTES "\033[?2004h"
#define STOP_BRACKETING "\033[?2004l"
/* Curses asks only for presses and releases. */
#define REPORT_DRAGS "\033[?1002h"
#define STOP_DRAGS "\033[?1002l"

/* Global, because signal handlers need it. */
static struct {
    SCREEN *screen;
    FILE *keys;
    int keys_fd;
    int signal_pipe[2];
    struct termios shell_modes;
    struct buffer farewell; /* undoes everything that was switched on */
    bool has_mouse;
    bool is_ansi; /* it takes sequences that start with CSI */
    atomic_bool is_active;
    struct painter painter;
} terminal;

static void send(struct span bytes) {
    while (bytes.length) {
        const ssize_t written = write(STDOUT_FILENO, bytes.data, bytes.length);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return;
        bytes = span_from(bytes, (size_t)MAX(written, 0));
    }
}

/* Safe in a signal handler and on any thread, unlike endwin. */
static void restore_at_once(void) {
    if (!atomic_exchange(&terminal.is_active, false))
        return;
    send((struct span){terminal.farewell.data, terminal.farewell.length});
    tcsetattr(terminal.keys_fd, TCSANOW, &terminal.shell_modes);
}

static void on_fatal_signal(int number) {
    restore_at_once();
    raise(number); /* its handler is the default again */
}

static void on_passing_signal(int number) {
    const int saved = errno;
    const char byte = (char)number;
    if (write(terminal.signal_pipe[1], &byte, 1) < 0)
        errno = saved;
}

static void handle(int number, void (*handler)(int), int flags) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

/* Set before curses starts, which then leaves these signals alone. */
static void catch_signals(void) {
    static const int harmless[] = {SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGTSTP, SIGTTIN, SIGTTOU};
    for (int number = 1; number <= SIGRTMAX; number++) {
        bool is_fatal = true;
        for (size_t i = 0; i < COUNT_OF(harmless); i++)
            is_fatal &= number != harmless[i];
        struct sigaction current;
        if (is_fatal && sigaction(number, NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            handle(number, on_fatal_signal, (int)SA_RESETHAND);
    }
    handle(SIGWINCH, on_passing_signal, SA_RESTART);
    handle(SIGTSTP, on_passing_signal, SA_RESTART);
    handle(SIGCONT, on_passing_signal, SA_RESTART);
    end_program_after(restore_at_once);
}

static void enter(void) {
    terminal.is_active = true;
    libcurses()->wrefresh(*libcurses()->stdscr);
    libcurses()->curs_set(0);
    if (terminal.is_ansi)
        send(SPAN(BRACKET_PASTES));
    if (terminal.is_ansi && terminal.has_mouse)
        send(SPAN(REPORT_DRAGS));
    terminal_repaint();
}

static void leave(void) {
    if (terminal.is_ansi)
        send(SPAN(STOP_BRACKETING));
    if (terminal.is_ansi && terminal.has_mouse)
        send(SPAN(STOP_DRAGS));
    libcurses()->endwin();
    terminal.is_active = false;
}

static bool start_curses(struct error *error) {
    const char *type = getenv("TERM");
    terminal.screen = libcurses()->newterm(NULL, stdout, terminal.keys);
    const char *move_cursor = terminal.screen ? libcurses()->tigetstr("cup") : NULL;
    terminal.is_ansi = move_cursor && span_starts_with(span_of(move_cursor), "\033[");
    if (move_cursor)
        return true;
    if (terminal.screen)
        libcurses()->endwin();
    return error_set(
        error,
        "cannot draw on a terminal of type \"%s\"; set TERM=xterm-256color, or use `profview top`",
        type ? type : "");
}

bool terminal_open(struct error *error) {
    terminal.keys = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!terminal.keys)
        return error_set(error, "cannot open /dev/tty for keys: %s; `profview top` needs none",
                         strerror(errno));
    terminal.keys_fd = fileno(terminal.keys);
    if (tcgetattr(terminal.keys_fd, &terminal.shell_modes) != 0 ||
        pipe2(terminal.signal_pipe, O_CLOEXEC | O_NONBLOCK) != 0)
        return error_set(error, "cannot set up the terminal: %s", strerror(errno));
    catch_signals();
    if (!start_curses(error))
        return false;
    static const char *const farewells[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    if (terminal.is_ansi)
        buffer_add_text(&terminal.farewell, STOP_BRACKETING);
    terminal.has_mouse = keyboard_start();
    if (terminal.has_mouse)
        buffer_add_text(&terminal.farewell, STOP_DRAGS "\033[?1000l\033[?1006l");
    for (size_t i = 0; i < COUNT_OF(farewells); i++)
        painter_add_capability(&terminal.farewell, farewells[i]);
    terminal.painter.colours = painter_detect_colours();
    enter();
    return true;
}

void terminal_close(void) {
    leave();
    libcurses()->delscreen(terminal.screen);
    canvas_release(&terminal.painter.shown);
    buffer_release(&terminal.farewell);
    handle(SIGTSTP, SIG_DFL, 0);
}

void terminal_size(int *width, int *height) {
    *width = *libcurses()->COLS;
    *height = *libcurses()->LINES;
}

bool terminal_has_colour(void) {
    return terminal.painter.colours > 0;
}

bool terminal_is_utf8(void) {
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

void terminal_repaint(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col &&
        libcurses()->is_term_resized(size.ws_row, size.ws_col)) {
        libcurses()->resize_term(size.ws_row, size.ws_col);
        /* Else the next read would do this, over the picture. */
        libcurses()->wrefresh(*libcurses()->stdscr);
    }
    canvas_release(&terminal.painter.shown);
}

static void stop(pid_t whom) {
    leave();
    handle(SIGTSTP, SIG_DFL, 0);
    kill(whom, SIGTSTP);
    handle(SIGTSTP, on_passing_signal, SA_RESTART);
    enter();
}

void terminal_suspend(void) {
    stop(0);
}

bool terminal_wait(int fd, int timeout_ms) {
    struct pollfd fds[] = {{.fd = terminal.keys_fd, .events = POLLIN},
                           {.fd = terminal.signal_pipe[0], .events = POLLIN},
                           {.fd = fd, .events = POLLIN}};
    favour_wait(fds, COUNT_OF(fds), timeout_ms);
    for (char number = 0; read(terminal.signal_pipe[0], &number, 1) == 1;) {
        if (number == SIGTSTP)
            stop(getpid());
        if (number == SIGCONT)
            libcurses()->reset_prog_mode();
        if (number == SIGCONT && terminal.is_ansi) /* a shell may have had the terminal */
            send(SPAN(BRACKET_PASTES));
        terminal_repaint();
    }
    return !(fds[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}

bool terminal_read(struct event *event) {
    return keyboard_read(terminal.keys_fd, event);
}

void terminal_show(const struct canvas *canvas) {
    struct buffer out = {0};
    painter_paint(&terminal.painter, canvas, &out);
    if (terminal.is_active)
        send(buffer_span(&out));
    buffer_release(&out);
}

void terminal_copy(struct span text) {
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct buffer out = {0};
    buffer_add_text(&out, "\033]52;c;");
    for (; text.length; text = span_from(text, 3)) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < text.length ? (unsigned char)text.data[i] : 0U);
        for (size_t i = 0; i < 4; i++)
            buffer_add_byte(&out,
                            (char)(i <= text.length ? base64[bits >> (18 - 6 * i) & 63] : '='));
    }
    buffer_add_byte(&out, '\a');
    send(buffer_span(&out));
    buffer_release(&out);
}

bool terminal_run(char *const *argv, struct error *error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, terminal.keys_fd, STDIN_FILENO);
    leave();
    pid_t child = 0;
    favour_forbid_moves();
    const int failure = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
    favour_allow_moves();
    /* Ctrl-C is the child's meanwhile, and Ctrl-Z stops both. */
    struct sigaction interrupt;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_IGN}, &interrupt);
    handle(SIGTSTP, SIG_DFL, 0);
    while (!failure && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    handle(SIGTSTP, on_passing_signal, SA_RESTART);
    sigaction(SIGINT, &interrupt, NULL);
    posix_spawn_file_actions_destroy(&actions);
    enter();
    return !failure || error_set(error, "cannot run %s: %s", argv[0], strerror(failure));
}
