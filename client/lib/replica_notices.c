#include "client/lib/replica_notices.h"

#include "common/values/values.h"

static const char *text_of(const Value *notice, const char *key, const char *otherwise) {
    const Value *member = value_member(notice, key);
    return member && member->kind == VALUE_STRING ? member->string : otherwise;
}

static uint64_t whole_of(const Value *notice, const char *key) {
    const Value *member = value_member(notice, key);
    const bool is_whole = member && member->kind == VALUE_NUMBER && member->number >= 0 && member->number < 0x1p63;
    return is_whole ? (uint64_t)member->number : 0;
}

void replica_notices_read(ReplicaNotices *notices, const msgpack_object *object) {
    replica_notices_free(notices);
    Value items;
    if (!object || !value_of_object(object, &notices->texts, &items, NULL) || items.kind != VALUE_LIST) return;
    for (uint32_t i = 0; i < items.count; i++) {
        const Value *item = &items.items[i];
        const AtmosNotice notice = {.id = whole_of(item, "id"),
                                    .tick = whole_of(item, "tick"),
                                    .code = text_of(item, "code", NULL),
                                    .target = text_of(item, "target", "world"),
                                    .text = text_of(item, "text", NULL),
                                    .state = text_of(item, "state", NULL),
                                    .alarm = whole_of(item, "alarm")};
        if (notice.code && notice.text) list_push(&notices->list, notice);
    }
}

void replica_notices_free(ReplicaNotices *notices) {
    list_free(&notices->list);
    arena_free(&notices->texts);
}
