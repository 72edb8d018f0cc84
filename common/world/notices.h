// Things worth telling the user, once for each cause. They never change the simulation, and are not saved.
#pragma once

#include "common/base/id_map.h"
#include "common/base/memory.h"

#include <stdbool.h>

enum { MAX_NOTICES = 10000 };

typedef struct {
    const char *code; // static text, such as "on_is_not_open"
    char *text;
    uint64_t tick;
} Notice;

// Only ever appended to, so a reader keeps a count of those that it has seen.
typedef struct {
    LIST(Notice) list;
    IdMap causes;
} Notices;

// True the first time that `code` meets `cause`, a number of the caller's making. Then call notice_add.
bool notice_is_new(Notices *notices, const char *code, uint64_t cause);
__attribute__((format(printf, 4, 5))) void notice_add(Notices *notices, uint64_t tick, const char *code,
                                                      const char *format, ...);
void notices_free(Notices *notices);
