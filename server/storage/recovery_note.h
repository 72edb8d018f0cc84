// A command is stored before it is applied, so one that uses up all memory ends every later start too, often by a
// signal that cannot be caught. Recovery therefore notes each command in a small file before it applies it, and the
// next start can name the one that the last did not get past.
#pragma once

#include "server/storage/batch.h"

typedef struct {
    char *path;
    int file;           // -1 until the first write
    CommandId previous; // what the last start left
} RecoveryNote;

RecoveryNote recovery_note_open(const char *directory);
void recovery_note_write(RecoveryNote *note, CommandId id); // does nothing if the disk refuses

// Returns the file's path, for the caller to free, and to remove once the world has run on. NULL if there is no file.
char *recovery_note_close(RecoveryNote *note);
