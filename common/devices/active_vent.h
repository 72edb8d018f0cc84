// The state of an active vent, which vent_limits.c follows.
#pragma once

#include "common/devices/vent.h"

enum { VENT_OUTWARD, VENT_INWARD };

typedef struct {
    Vent vent;
    double pressure_external, pressure_internal;
    int32_t mode;
    bool open; // this and `setting` are held for scripts, and do nothing
    double setting;
    struct LimitHistory *limit_history; // only for notices, and never saved; NULL until a limit is written
} ActiveVent;

static inline ActiveVent *active_vent_of(const Thing *vent) { return THING_STATE(ActiveVent, vent); }
