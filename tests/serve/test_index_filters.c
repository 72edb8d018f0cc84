// The index follows the filters that are put into a filtration unit.
#include "tests/support/suite.h"
#include "tests/support/wire.h"

static const msgpack_object *member_of(const msgpack_object *map, const char *key) {
    for (uint32_t i = 0; map && i < map->via.map.size; i++) {
        const msgpack_object_str name = map->via.map.ptr[i].key.via.str;
        if (name.size == strlen(key) && memcmp(name.ptr, key, name.size) == 0) return &map->via.map.ptr[i].val;
    }
    return NULL;
}

// The unit's filters in the next frame, with a space after each.
static const char *next_filters(Wire *wire, const char *method) {
    const msgpack_object *entry = member_of(member_of(wire_notification(wire, method), "index"), "unit");
    ck_assert_msg(entry, "the frame does not describe the unit");
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    ck_assert_int_gt(msgpack_unpack_next(&unpacked, entry->via.bin.ptr, entry->via.bin.size, NULL), 0);
    const msgpack_object_array filters = member_of(&unpacked.data, "filters")->via.array;
    const char *words = "";
    for (uint32_t i = 0; i < filters.size; i++) words = formatted("%s%s ", words, text_of(&filters.ptr[i]));
    msgpack_unpacked_destroy(&unpacked);
    return words;
}

START_TEST(a_change_of_filters_brings_a_new_entry) {
    const char *world = "things: [{name: unit, type: filtration, at: [0, 0, 0], slots: [ItemGasFilterOxygen]}]";
    Served served = serve_world(write_temp_file("world.yaml", world), "--paused");
    Wire wire = wire_open(&served, OVER_TCP);
    wire_call(&wire, "subscribe", "[{\"index\": true}]");
    const char *filters = next_filters(&wire, "snapshot");
    ck_assert_str_eq(filters, "oxygen ");
    assert_status(served_ctl(&served, "insert", "unit/slot/1", "ItemGasFilterNitrogen"), 0);
    filters = next_filters(&wire, "delta");
    ck_assert_str_eq(filters, "oxygen nitrogen ");
    assert_status(served_ctl(&served, "remove", "unit/slot/0"), 0);
    filters = next_filters(&wire, "delta");
    ck_assert_str_eq(filters, "nitrogen ");
    wire_close(&wire);
    served_stop(&served);
}
END_TEST

TEST_SUITE("filters in the index", a_change_of_filters_brings_a_new_entry)
