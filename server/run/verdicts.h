// Judging a run: its expectations, tick by tick, and whatever else can fail it.
#pragma once

#include "server/worldfile/world_file.h"

typedef enum { VERDICT_OPEN, VERDICT_PASSED, VERDICT_FAILED, VERDICT_SKIPPED } VerdictState;

typedef struct {
    VerdictState state;
    const char *kind;               // "expectation", "event", "chip" or "ledger"
    const Expectation *expectation; // NULL for the other kinds, which appear only when they fail
    uint32_t line;                  // 0 for none
    uint64_t tick;                  // at which it failed, or at which `found` was read
    bool has_found, was_checked;    // was_checked: its `when`, if any, has held
    double found;
    char *message; // of a failure
} Verdict;

typedef struct {
    WorldFile *file;
    LIST(Verdict) list;               // the expectations come first, in the file's order
    uint32_t passed, failed, skipped; // counted by verdicts_finish
    IdList waiting, open;             // expectations whose range is still to come, soonest last; and has begun
    IdMap refused_events;
} Verdicts;

Verdicts verdicts_start(WorldFile *file);

// For the world as it was loaded: the first applies the events of tick 0, and the second checks what is expected then.
void verdicts_apply_tick_zero(Verdicts *verdicts);
void verdicts_check_tick_zero(Verdicts *verdicts);
void verdicts_tick(Verdicts *verdicts); // runs the next tick, and then does both for it

// `cut_short`: the user ended the run before the file would, so what is undecided is skipped rather than failed.
void verdicts_finish(Verdicts *verdicts, bool cut_short);
void verdicts_free(Verdicts *verdicts);

void append_bounds(Text *text, const Condition *condition);           // "at most 60"
void append_alarm_condition(Text *text, const AlarmCondition *alarm); // "no alarm breach of hab"
void append_expectation(Text *text, const Expectation *expectation);  // "hab.Pressure is at most 60 by tick 300"
