#include "tests/support/servers.h"

#include "base/vector.h"
#include "tests/support/harness.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { START_TRIES = 3000, START_PAUSE_MS = 20 };

/* What starts a reply's file. */
struct behaviour {
    int delay_ms, drips, stays_open;
};

static VECTOR(pid_t) servers;

static void stop_servers(void) {
    for (size_t i = 0; i < servers.count; i++) {
        kill(servers.items[i], SIGKILL);
        waitpid(servers.items[i], NULL, 0);
    }
}

/* True in the child. */
static bool fork_server(void) {
    const char *folder = scratch_path("");
    /* Registered after the scratch folder's removal, so it runs before. */
    if (!servers.count)
        atexit(stop_servers);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child)
        VECTOR_PUSH(servers, child);
    else if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || chdir(folder) != 0)
        _exit(1);
    return !child;
}

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static int bind_any_port(int *port) {
    struct sockaddr_in address = loopback(0);
    socklen_t length = sizeof address;
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(fd, (struct sockaddr *)&address, length), 0);
    assert_int_equal(getsockname(fd, (struct sockaddr *)&address, &length), 0);
    *port = ntohs(address.sin_port);
    return fd;
}

int free_port(void) {
    int port = 0;
    close(bind_any_port(&port));
    return port;
}

void server_start(const char *format, ...) {
    char command[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    if (!fork_server())
        return;
    execlp("bash", "bash", "-c", string_format("exec %s </dev/null >>servers.log 2>&1", command),
           (char *)NULL);
    _exit(127);
}

void server_wait_for_port(int port) {
    const struct sockaddr_in address = loopback(port);
    for (int i = 0; i < START_TRIES; i++) {
        const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        const bool is_listening =
            connect(fd, (const struct sockaddr *)&address, sizeof address) == 0;
        close(fd);
        if (is_listening)
            return;
        poll(NULL, 0, START_PAUSE_MS);
    }
    fail_msg("nothing listens on port %d:\n%s", port,
             read_whole_file(scratch_path("servers.log")).data);
}

void server_make_certificate(void) {
    shell_ok("cd $SCRATCH && openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test "
             "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem");
}

static void send_reply(int client, FILE *reply) {
    struct behaviour behaviour;
    char bytes[4096];
    if (fread(&behaviour, sizeof behaviour, 1, reply) != 1)
        return;
    poll(NULL, 0, behaviour.delay_ms);
    for (size_t count = 1; count;) {
        count = fread(bytes, 1, sizeof bytes, reply);
        if (send(client, bytes, count, MSG_NOSIGNAL) < 0)
            return;
    }
    while (behaviour.drips && send(client, "x", 1, MSG_NOSIGNAL) > 0)
        poll(NULL, 0, 20);
    while (behaviour.stays_open && read(client, bytes, sizeof bytes) > 0)
        continue;
}

static void serve(int client, int log) {
    char request[32768] = "";
    for (size_t length = 0; !strstr(request, "\r\n\r\n");) {
        const ssize_t count = read(client, request + length, sizeof request - 1 - length);
        if (count <= 0)
            return;
        length += (size_t)count;
    }
    dprintf(log, "%s", request);
    const char *name = request + strlen("GET /");
    char path[128];
    snprintf(path, sizeof path, "reply-%.*s", (int)MIN(strcspn(name, "? "), 64), name);
    FILE *reply = fopen(path, "rbe");
    if (!reply)
        return;
    send_reply(client, reply);
    fclose(reply);
}

static const char *log_name(int port) {
    return keep(string_format("requests-%d", port));
}

int mock_start(void) {
    int port = 0;
    const int listener = bind_any_port(&port);
    assert_int_equal(listen(listener, 8), 0);
    const int log = open(scratch_file(log_name(port), SPAN("")), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fork_server())
        for (;;) {
            const int client = accept(listener, NULL, NULL);
            serve(client, log);
            close(client);
        }
    close(log);
    close(listener);
    return port;
}

void mock_set(const char *name, struct mock_reply reply) {
    const struct behaviour behaviour = {reply.delay_ms, reply.drips, reply.stays_open};
    struct buffer file = {0};
    buffer_add(&file, (struct span){(const char *)&behaviour, sizeof behaviour});
    if (reply.head)
        buffer_printf(&file, "%sConnection: close\r\n\r\n", reply.head);
    buffer_add(&file, reply.body);
    scratch_file(keep(string_format("reply-%s", name)), buffer_span(&file));
    buffer_release(&file);
}

void mock_set_whole(const char *name, const char *status, struct span body) {
    const char *head =
        keep(string_format("HTTP/1.1 %s\r\nContent-Length: %zu\r\n", status, body.length));
    mock_set(name, (struct mock_reply){.head = head, .body = body});
}

void mock_set_redirect(const char *name, const char *location) {
    mock_set_whole(name, keep(string_format("302 Found\r\nLocation: %s", location)), SPAN("moved"));
}

const char *mock_take_requests(int port) {
    const char *requests = read_whole_file(scratch_path(log_name(port))).data;
    scratch_file(log_name(port), SPAN(""));
    return requests;
}
