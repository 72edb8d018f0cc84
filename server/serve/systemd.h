// Readiness and the watchdog, as sd_notify(3) describes them. Without NOTIFY_SOCKET it does nothing.
#pragma once

#include <uv.h>

void systemd_ready(uv_loop_t *loop, uv_timer_t *watchdog);
void systemd_stopping(uv_timer_t *watchdog); // closes the timer
