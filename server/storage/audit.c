#include "server/storage/audit.h"

#include "server/storage/checkpoint.h"
#include "server/storage/journal.h"

typedef struct {
    int64_t last_id;
    bool is_sound;
} RowAudit;

static bool audit_row(void *context, const JournalRow *row, bool intact) {
    RowAudit *audit = context;
    audit->is_sound = intact && row->id == audit->last_id + 1;
    audit->last_id = row->id;
    return audit->is_sound;
}

static bool history_is_sound(Database *database, const Checkpoints *checkpoints) {
    for (uint32_t i = 0; i < checkpoints->count; i++)
        if (!checkpoint_verify(database, &checkpoints->items[i], NULL)) return false;
    if (!checkpoints->count) return false;
    RowAudit audit = {.last_id = checkpoints->items[0].journal_id, .is_sound = true};
    return journal_scan(database, audit.last_id, audit_row, &audit, NULL) && audit.is_sound;
}

bool audit_finds_damage(Database *database) {
    Checkpoints checkpoints = {0};
    database_begin_reading(database);
    const bool is_sound = !database_has_broken_pages(database) && checkpoints_read(database, &checkpoints, NULL) &&
                          history_is_sound(database, &checkpoints);
    database_end_reading(database);
    list_free(&checkpoints);
    return !is_sound;
}
