#include "common/world/notices.h"

#include "common/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

bool notice_is_new(Notices *notices, const char *code, uint64_t cause) {
    const uint64_t key = XXH3_64bits_withSeed(code, strlen(code), cause);
    if (notices->list.count >= MAX_NOTICES || id_map_get(&notices->causes, key) != NO_ID) return false;
    id_map_put(&notices->causes, key, 0);
    return true;
}

void notice_add(Notices *notices, uint64_t tick, const char *code, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text[utf8_valid_length(text, strlen(text))] = '\0';
    list_push(&notices->list, (Notice){code, copy_string(text), tick});
}

void notices_free(Notices *notices) {
    for (uint32_t i = 0; i < notices->list.count; i++) free(notices->list.items[i].text);
    list_free(&notices->list);
    id_map_free(&notices->causes);
}
