#include "server/storage/recovery_note.h"

#include <fcntl.h>
#include <unistd.h>

RecoveryNote recovery_note_open(const char *directory) {
    Text path = {0};
    text_printf(&path, "%s/recovering", directory);
    RecoveryNote note = {.path = path.items, .file = open(path.items, O_RDWR | O_CLOEXEC)};
    if (note.file >= 0 && read(note.file, &note.previous, sizeof note.previous) != sizeof note.previous)
        note.previous = (CommandId){0};
    return note;
}

void recovery_note_write(RecoveryNote *note, CommandId id) {
    if (note->file < 0) note->file = open(note->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    const ssize_t written = pwrite(note->file, &id, sizeof id, 0);
    (void)written;
}

char *recovery_note_close(RecoveryNote *note) {
    if (note->file < 0) {
        free(note->path);
        return NULL;
    }
    close(note->file);
    return note->path;
}
