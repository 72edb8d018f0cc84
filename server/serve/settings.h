// The settings of `atmosd serve`. One table reads flags, then ATMOSD_* variables, then the file of --config.
#pragma once

#include "common/base/arena.h"
#include "common/base/error.h"

#define MIN_RATE_HZ 0.001
#define MAX_RATE_HZ 1e6

// A text that was not given, and has no default, is NULL.
typedef struct {
    const char *world, *name, *state, *config;
    const char *listen, *http; // `http` is NULL when off
    const char *observer_token_file, *public_url;
    bool paused, fresh, resume, public, json;
    double rate_hz, client_timeout_s;
    int64_t max_clients, max_request_rate, max_command_rate, max_input_mib, max_output_mib, history_mib;
    int64_t threads; // 0 when not given
    Arena arena;
} Settings;

// Ends the process after --help, --version or bad usage. False, once it has said why, for a bad variable or file.
bool settings_read(int argc, char **argv, Settings *settings);
