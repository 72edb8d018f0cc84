#include "server/serve/answers.h"

#include "common/questions/inspect.h"
#include "proto/describe.h"

void pack_text_member(msgpack_packer *packer, const char *key, const char *text) {
    pack_text(packer, key);
    pack_text(packer, text);
}

void pack_whole_member(msgpack_packer *packer, const char *key, uint64_t whole) {
    pack_text(packer, key);
    msgpack_pack_uint64(packer, whole);
}

void pack_real_member(msgpack_packer *packer, const char *key, double real) {
    pack_text(packer, key);
    msgpack_pack_double(packer, real);
}

void pack_bool_member(msgpack_packer *packer, const char *key, bool value) {
    pack_text(packer, key);
    pack_bool(packer, value);
}

void pack_inspection(msgpack_packer *packer, World *world, Target target) {
    FieldValue values[FIELD_COUNT];
    const uint32_t count = target_inspect(world, target, values);
    Pairs details = {0};
    // Not "error", which a reader that ignores letter case would take for the field.
    describe_details(world, target, "error_text", &details);
    msgpack_pack_map(packer, count + details.count);
    for (uint32_t i = 0; i < count; i++) pack_real_member(packer, field_table[values[i].field].name, values[i].value);
    if (details.count) packer->callback(packer->data, details.bytes.items, details.bytes.count);
    list_free(&details.bytes);
}

void pack_why(msgpack_packer *packer, const Why *why) {
    msgpack_pack_map(packer, 4);
    pack_text_member(packer, "room", why->room);
    pack_real_member(packer, "change", why->change);
    pack_text(packer, "routes");
    msgpack_pack_array(packer, why->route_count);
    for (uint32_t number = 0; number < why->route_count; number++) {
        const Route *route = &why->routes[number];
        msgpack_pack_map(packer, 3);
        pack_text(packer, "via");
        msgpack_pack_array(packer, route->via_count);
        for (uint32_t i = 0; i < route->via_count; i++) pack_text(packer, route->via[i]);
        pack_text_member(packer, "to", route->to);
        pack_real_member(packer, "moles", route->moles);
    }
    pack_text_member(packer, "text", why->text);
}
