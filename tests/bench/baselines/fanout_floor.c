// The floor for fan-out: one shared buffer written to every connection, and nothing else.
//
//   cc -O2 fanout_floor.c -luv -o fanout_floor
//   ./fanout_floor PORT BYTES HZ SECONDS        listens on loopback, and exits after SECONDS
//
// Connect readers, then divide this process's CPU time by the frames that they received.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { MAX_CLIENTS = 20000 };
static uv_tcp_t clients[MAX_CLIENTS];
static int client_count;
static uv_buf_t frame;

static void on_connection(uv_stream_t *listener, int status) {
    if (status < 0 || client_count == MAX_CLIENTS) return;
    uv_tcp_t *client = &clients[client_count++];
    uv_tcp_init(listener->loop, client);
    uv_accept(listener, (uv_stream_t *)client);
    uv_tcp_nodelay(client, 1);
}

static void on_tick(uv_timer_t *timer) {
    (void)timer;
    for (int i = 0; i < client_count; i++) uv_try_write((uv_stream_t *)&clients[i], &frame, 1);
}

static void on_end(uv_timer_t *timer) { uv_stop(timer->loop); }

static uint32_t whole(const char *text) { return (uint32_t)strtoul(text, NULL, 10); }

int main(int argc, char **argv) {
    if (argc != 5) return fputs("usage: fanout_floor PORT BYTES HZ SECONDS\n", stderr), 2;
    signal(SIGPIPE, SIG_IGN);
    frame = (uv_buf_t){calloc(1, whole(argv[2])), whole(argv[2])};
    uv_loop_t *loop = uv_default_loop();
    uv_tcp_t listener;
    uv_timer_t tick, end;
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", (int)whole(argv[1]), &address);
    uv_tcp_init(loop, &listener);
    int error = uv_tcp_bind(&listener, (struct sockaddr *)&address, 0);
    if (!error) error = uv_listen((uv_stream_t *)&listener, 4096, on_connection);
    if (error) return fprintf(stderr, "fanout_floor: %s\n", uv_strerror(error)), 1;
    uv_timer_init(loop, &tick);
    uv_timer_start(&tick, on_tick, 0, 1000 / whole(argv[3]));
    uv_timer_init(loop, &end);
    uv_timer_start(&end, on_end, 1000 * whole(argv[4]), 0);
    uv_run(loop, UV_RUN_DEFAULT);
    return 0;
}
