#include "server/serve/systemd.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

static void notify(const char *state) {
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const size_t length = path ? strlen(path) : 0;
    if (!length || length > sizeof address.sun_path) return;
    memcpy(address.sun_path, path, length);
    if (path[0] == '@') address.sun_path[0] = '\0'; // an abstract socket
    const int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (sender < 0) return;
    sendto(sender, state, strlen(state), MSG_NOSIGNAL, (struct sockaddr *)&address,
           (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length));
    close(sender);
}

static void on_watchdog(__attribute__((unused)) uv_timer_t *watchdog) { notify("WATCHDOG=1"); }

void systemd_ready(uv_loop_t *loop, uv_timer_t *watchdog) {
    notify("READY=1");
    uv_timer_init(loop, watchdog);
    const char *span_us = getenv("WATCHDOG_USEC"), *watched = getenv("WATCHDOG_PID");
    if (!span_us || (watched && strtol(watched, NULL, 10) != getpid())) return;
    const uint64_t every_ms = strtoull(span_us, NULL, 10) / 3000 + 1;
    uv_timer_start(watchdog, on_watchdog, every_ms, every_ms);
}

void systemd_stopping(uv_timer_t *watchdog) {
    notify("STOPPING=1");
    uv_close((uv_handle_t *)watchdog, NULL);
}
