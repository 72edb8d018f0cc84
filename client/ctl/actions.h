// The actions that end with one answer. Each checks its words, finds the server, and runs to its end.
#pragma once

#include "client/ctl/session.h"
#include "common/base/arena.h"
#include "common/commands/commands.h"

// The words after the method's name. main has checked how many there are.
typedef struct {
    char *const *items;
    uint32_t count;
} Words;

// `parameters` has a row for each word.
ExitStatus run_call(Session *session, const char *method, const Parameter *parameters, Words words);

// Finds the server, and makes one call. `reply` is given the session, and must end it or make another call.
ExitStatus run_one_call(Session *session, const char *method, const AtmosValue *arguments, uint32_t count,
                        AtmosReply *reply);
AtmosReply show_reply; // prints the result or the error, and ends the session

ExitStatus run_check_script(Session *session, Words words); // fails if the script would not load
ExitStatus run_clone(Session *session, Words words);

// Reads YAML or JSON text into `arena`.
bool read_flow_text(const char *text, const char *what, Arena *arena, Value *value, Error *error);
