// How a journal row holds its commands and their outcomes.
//
// A batch is a run of entries. An entry is a kind and a blob of members, and a member is a tag and a blob. A reader
// passes over a member that it does not know, and refuses an entry of a kind that it does not know. So a later release
// can add a note to a command as a member, or a new way to change the world as a kind, within this storage format.
// In storage format 1 a batch is only the commands, one after another.
//
// Outcomes are one blob for each entry: empty if it was accepted, or else the error's code word and its message.
#pragma once

#include "server/storage/simulation.h"

typedef struct {
    ByteReader user;    // a name; empty in storage format 1
    ByteReader key;     // of `once`; empty without one
    ByteReader command; // as put_command wrote it
} BatchEntry;

typedef struct {
    const char *user;
    const char *key; // NULL unless it came by `once`
} Sender;

void batch_put(Bytes *batch, Sender sender, const char *command, const Value *arguments);

// Returns false at the end of the batch, or with `batch->problem` set.
bool batch_take(ByteReader *batch, uint32_t format, BatchEntry *entry);

// A rewind has a row to itself. Its entry reads as the command `rewind`, with the tick that it went to, and for an undo
// the number of the rewind that it undid.
void batch_put_rewind(Bytes *batch, const char *user, uint64_t tick, uint32_t undone);
bool batch_is_rewind(ByteReader batch, uint32_t format);

// Appends the command and the start of its arguments, for a message.
void batch_entry_describe(const BatchEntry *entry, Text *text);

void outcome_put(Bytes *outcomes, const Error *refusal); // NULL if it was accepted

typedef enum { OUTCOME_UNKNOWN, OUTCOME_ACCEPTED, OUTCOME_REFUSED } StoredOutcome;

// Takes the next one, which is unknown if none is left. A refusal is also appended to `copy`, unless that is NULL.
StoredOutcome outcome_take(ByteReader *outcomes, Bytes *copy);

bool outcomes_include_refusal(ByteReader outcomes);

// Names a command in messages and options, as ROW.NUMBER. Both count from 1, and all zeros names none.
typedef struct {
    int64_t row;
    int64_t number;
} CommandId;
