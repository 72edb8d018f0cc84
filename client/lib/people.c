#include "client/lib/people.h"

#include "client/lib/values.h"

// NULL unless the member is there, and of that kind.
static const AtmosValue *member_of_kind(const AtmosValue *map, const char *key, AtmosKind kind) {
    const AtmosValue *member = atmos_member(map, key);
    return member && member->kind == kind ? member : NULL;
}

static void hear_announcement(const AtmosPeopleListener *listener, const AtmosValue *map) {
    const AtmosValue *user = member_of_kind(map, "user", ATMOS_STRING);
    const AtmosValue *text = member_of_kind(map, "text", ATMOS_STRING);
    if (user && text && listener->on_announcement)
        listener->on_announcement(listener->context, user->string, text->string);
}

static void hear_commands(const AtmosPeopleListener *listener, const AtmosValue *map) {
    const AtmosValue *commands = member_of_kind(map, "commands", ATMOS_LIST);
    const AtmosValue *missed = member_of_kind(map, "missed", ATMOS_NUMBER);
    if (!commands || !missed || !(missed->number >= 0 && missed->number < 0x1p63)) return;
    for (uint32_t i = 0; i < commands->count && listener->on_command; i++)
        listener->on_command(listener->context, &commands->items[i], i ? 0 : (uint64_t)missed->number);
}

bool people_hear(const AtmosPeopleListener *listener, const RpcMessage *message) {
    const bool is_announcement = object_is_text(&message->method, "announcement");
    if (!is_announcement && !object_is_text(&message->method, "commands")) return false;
    Arena arena = {0};
    Value params;
    if (value_of_object(&message->params, &arena, &params, NULL) && params.kind == VALUE_LIST && params.count) {
        const AtmosValue map = public_value(params.items, &arena);
        (is_announcement ? hear_announcement : hear_commands)(listener, &map);
    }
    arena_free(&arena);
    return true;
}
