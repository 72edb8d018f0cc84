// The live table of `atmosctl watch`, redrawn in place on a terminal.
#pragma once

#include "client/atmos.h"
#include "common/base/id_map.h"
#include "common/base/text.h"

#include <jansson.h>

enum { SHOWN_NOTICES = 3 };

// All zeros is a table that has not been drawn.
typedef struct {
    IdMap trend_by_name;
    LIST(struct Trend) trends;
    char *notices[SHOWN_NOTICES]; // the oldest first
    int rows_left, columns;       // while drawing
    bool is_drawn;
} Table;

void table_add_notice(Table *table, const char *text);
void table_forget_notices(Table *table);

// Shows `targets`, as {target: {Field: value}}; or with NULL, the rooms, networks and doors.
// `trouble` is NULL while the connection holds.
void table_draw(Table *table, const AtmosReplica *replica, json_t *targets, const char *trouble);
void table_free(Table *table);
