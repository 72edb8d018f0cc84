// A server in a process of its own, on free loopback ports. It never outlives the benchmark.
#pragma once

#include <stdint.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    uint16_t port, http_port;
    char folder[32];
} Child;

// `command` is for the shell, which has the ports in $1 and $2 and starts in a folder of the child's own.
// It returns once the first port is open.
Child child_start(const char *command);
Child atmosd_start(int rate_hz); // with the demo
void child_stop(const Child *child);

double child_cpu_seconds(const Child *child);
void child_reset_peak(const Child *child);
double child_peak_bytes(const Child *child); // resident, since the reset
double atmosd_metric(const Child *child, const char *name);

void remove_folder(const char *path);
int connect_and_send(uint16_t port, const char *bytes, size_t size);
