#include "server/serve/answers.h"

#include "common/ic10/housing.h"
#include "common/questions/inspect.h"
#include "common/things/logic.h"

enum { MAX_LISTED_ENDS = 10000 };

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

static void pack_thing_target(msgpack_packer *packer, const World *world, const Thing *thing) {
    Text text = {0};
    if (thing) thing_append_target(world, thing, &text);
    pack_text(packer, text.items);
    list_free(&text);
}

static bool is_housing(const Thing *thing) { return thing && type_holds_chip(thing->type); }

static bool is_end_of(const Thing *thing, uint32_t pipe) {
    if (!thing->serial || thing->type->traits & TRAIT(PIPE)) return false;
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (thing->pipes[port] == pipe) return true;
    return false;
}

static void pack_ends(msgpack_packer *packer, const World *world, uint32_t pipe) {
    IdList ends = {0};
    for (uint32_t i = 0; i < world->things.slots && ends.count < MAX_LISTED_ENDS; i++)
        if (is_end_of(thing_at(&world->things, i), pipe)) list_push(&ends, i);
    pack_text(packer, "ends");
    msgpack_pack_array(packer, ends.count);
    for (uint32_t i = 0; i < ends.count; i++) pack_thing_target(packer, world, thing_at(&world->things, ends.items[i]));
    list_free(&ends);
}

// What is not a number: a housing's script, and what a pipe network joins.
static uint32_t count_details(Target target, const Thing *thing) {
    return is_housing(thing) ? 3 : target.kind == TARGET_PIPE;
}

static void pack_details(msgpack_packer *packer, const World *world, Target target, const Thing *thing,
                         const char *error_key) {
    if (target.kind == TARGET_PIPE) pack_ends(packer, world, target.index);
    if (!is_housing(thing)) return;
    Text error = {0};
    pack_text_member(packer, "source", housing_source(thing));
    pack_whole_member(packer, "line", chip_of(thing)->line);
    pack_text_member(packer, error_key, housing_append_error(world, thing, &error) ? error.items : NULL);
    list_free(&error);
}

void pack_inspection(msgpack_packer *packer, World *world, Target target) {
    FieldValue values[FIELD_COUNT];
    const uint32_t count = target_inspect(world, target, values);
    Thing plain;
    const Thing *thing = target_thing(world, target, &plain);
    msgpack_pack_map(packer, count + count_details(target, thing));
    for (uint32_t i = 0; i < count; i++) pack_real_member(packer, field_table[values[i].field].name, values[i].value);
    // Not "error", which a reader that ignores letter case would take for the field.
    pack_details(packer, world, target, thing, "error_text");
}

static void pack_writable(msgpack_packer *packer, Target target, const Thing *thing) {
    Field fields[FIELD_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0, listed = thing ? thing_fields(thing, fields) : 0; i < listed; i++)
        if (thing_can_write(thing, fields[i])) {
            fields[count] = fields[i];
            count++;
        }
    if (target.kind == TARGET_CABLE) {
        fields[count] = FIELD_Supply;
        count++;
    }
    if (target.kind == TARGET_ROCKET) {
        fields[count] = FIELD_State;
        count++;
    }
    pack_text(packer, "writable");
    msgpack_pack_array(packer, count);
    for (uint32_t i = 0; i < count; i++) pack_text(packer, field_table[fields[i]].name);
}

static void pack_pins(msgpack_packer *packer, const World *world, const Thing *thing) {
    static const ThingRef no_pins[PIN_COUNT];
    const ThingRef *pins = is_housing(thing) ? chip_of(thing)->pins : no_pins;
    uint32_t count = 0;
    for (int pin = 0; pin < PIN_COUNT; pin++) count += thing_of(&world->things, pins[pin]) != NULL;
    pack_text(packer, "pins");
    msgpack_pack_map(packer, count);
    for (int pin = 0; pin < PIN_COUNT; pin++) {
        const Thing *device = thing_of(&world->things, pins[pin]);
        if (!device) continue;
        pack_text(packer, (char[]){'d', (char)('0' + pin), '\0'});
        pack_thing_target(packer, world, device);
    }
}

void pack_description(msgpack_packer *packer, World *world, Target target) {
    static const char *const kinds[] = {
        [TARGET_ROOM] = "room",     [TARGET_PIPE] = "pipe",   [TARGET_CABLE] = "cable",
        [TARGET_ROCKET] = "rocket", [TARGET_THING] = "thing", [TARGET_PLAIN_STRUCTURE] = "structure",
        [TARGET_CELL] = "cell",     [TARGET_WORLD] = "world",
    };
    Thing plain;
    const Thing *thing = target_thing(world, target, &plain);
    msgpack_pack_map(packer, 2 + (thing ? 6U : 0U) + count_details(target, thing));
    pack_text_member(packer, "kind", kinds[target.kind]);
    pack_writable(packer, target, thing);
    if (thing) {
        const ThingType *type = thing->type;
        pack_text_member(packer, "type", type->name);
        pack_text_member(packer, "prefab", thing->prefab ? thing->prefab : type->prefab);
        pack_text_member(packer, "label", thing->label ? thing->label : thing->name);
        pack_bool_member(packer, "pressable", type->press != NULL);
        pack_text_member(packer, "cable",
                         thing->cable < world->cables.count ? world->cables.items[thing->cable].name : NULL);
        pack_pins(packer, world, thing);
    }
    pack_details(packer, world, target, thing, "error");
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
