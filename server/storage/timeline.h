// Each rewind ends one timeline and begins the next, so the journal only ever grows, and ticks only rise within a
// timeline. A timeline begins with a checkpoint, its fork, which names the timeline that its world was taken from.
//
//   timeline 0   0 ------- 400 ------- 1000
//   timeline 1             400 -- 450             rewind to 400: a fork of 0
//   timeline 2                         1000 ----  undo: a fork of 0 again
//
// A timeline's past is the ticks that led to it. That of timeline 2 is all of timeline 0, and none of timeline 1.
#pragma once

#include "server/storage/checkpoint_rows.h"

#define NEWEST_TIMELINE UINT32_MAX

// The ticks from `first_tick` up to where the stretch before it in the list begins.
typedef struct {
    uint32_t timeline;
    uint64_t first_tick;
} Stretch;

typedef LIST(Stretch) Past; // newest first

// As far back as `checkpoints` keep it. It is empty if they hold nothing of that timeline.
Past past_of(const Checkpoints *checkpoints, uint32_t timeline);

// These two need a past that is not empty. A tick that is no longer kept counts as of the oldest stretch.
uint64_t past_first_tick(const Past *past);
uint32_t past_timeline_at(const Past *past, uint64_t tick);

// What frames give as their `stream`.
uint64_t timeline_identity(const Origin *origin, uint32_t timeline);
