/* Servers for tests. All listen on loopback only, and end when the test program does. */
#pragma once

#include "base/span.h"

/* A port that was free a moment ago. */
int free_port(void);

/* Starts a program, given as a line of bash, in the scratch folder. */
__attribute__((format(printf, 1, 2))) void server_start(const char *format, ...);
/* Fails the test if nothing comes to listen there. */
void server_wait_for_port(int port);

/* Writes a self-signed cert.pem for 127.0.0.1, and its key.pem, in the scratch folder. */
void server_make_certificate(void);

/* An HTTP server that plays back replies and records requests. Returns its port. */
int mock_start(void);

struct mock_reply {
    const char *head; /* the status line and headers, with their line ends; NULL to send nothing */
    struct span body;
    int delay_ms;
    bool drips;      /* a byte now and then, for ever */
    bool stays_open; /* until the client gives up */
};

/* Sets what every mock answers to /NAME, whatever the query. NAME may be empty. */
void mock_set(const char *name, struct mock_reply reply);
/* A whole reply with this status, such as "404 Not Found". */
void mock_set_whole(const char *name, const char *status, struct span body);
void mock_set_redirect(const char *name, const char *location);

/* The heads of the requests that this mock got since the last call. */
const char *mock_take_requests(int port);
