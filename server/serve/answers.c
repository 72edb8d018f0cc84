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

void pack_alarms(msgpack_packer *packer, const Alarms *alarms) {
    Alarm *in_order = alarms_in_order(alarms);
    msgpack_pack_array(packer, alarms->list.count);
    for (const Alarm *alarm = in_order; alarm < in_order + alarms->list.count; alarm++) {
        msgpack_pack_map(packer, 5);
        pack_whole_member(packer, "id", alarm->id);
        pack_text_member(packer, "code", alarm_code_names[alarm->code]);
        pack_text_member(packer, "target", alarm->target);
        pack_text_member(packer, "text", alarm->text);
        pack_whole_member(packer, "tick", alarm->tick);
    }
    free(in_order);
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

void pack_with_reals(msgpack_packer *packer, const Value *value) {
    if (value->kind == VALUE_NUMBER) {
        msgpack_pack_double(packer, value->number);
    } else if (value->kind == VALUE_LIST || value->kind == VALUE_MAP) {
        const bool is_map = value->kind == VALUE_MAP;
        (is_map ? msgpack_pack_map : msgpack_pack_array)(packer, value->count);
        for (size_t i = 0; i < (size_t)value->count * (is_map ? 2 : 1); i++) pack_with_reals(packer, &value->items[i]);
    } else {
        pack_value(packer, value);
    }
}
