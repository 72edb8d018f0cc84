// The fallback for ports that no socket places: each loose end goes to the nearest device that still lacks a port.
#pragma once

#include "server/import/runs.h"

enum { MOST_NEARBY = 8 };

typedef struct {
    uint32_t piece;
    unsigned count;
    uint32_t networks[MOST_NEARBY]; // each once, the nearest first
    int ranks[MOST_NEARBY];
} Seeker;
typedef LIST(Seeker) Seekers;

// Each seeker comes with only its `piece`.
void find_nearby_networks(const Runs *runs, Seekers *seekers);
