// A target is described in two forms, as docs/protocol.md lists them. An entry of the index is sent again only when its
// thing moves or its `description_mark` changes, so it says what is where, and leaves out the keys that do not apply.
// The answer to `describe` says what can be done with it now, and gives nil for a key that does not apply.
#include "proto/describe.h"

#include "common/devices/catalogue.h"
#include "common/ic10/housing.h"
#include "common/things/logic.h"
#include "common/things/pressing.h"
#include "common/things/slots.h"
#include "proto/describe_chip.h"

enum { MAX_LISTED_ENDS = 10000, MAX_LISTED_PIECES = 10000 };

typedef enum { FOR_INDEX, FOR_ANSWER } Purpose;

static inline void stretch(int32_t *from, int32_t *to, int32_t along) {
    *from = along < *from ? along : *from;
    *to = along > *to ? along : *to;
}

static inline void take_in(Bounds *bounds, Coord at) {
    stretch(&bounds->from.x, &bounds->to.x, at.x);
    stretch(&bounds->from.y, &bounds->to.y, at.y);
    stretch(&bounds->from.z, &bounds->to.z, at.z);
}

bool bounds_follow_grid(Bounds *bounds, const Grid *grid) {
    const Bounds before = *bounds;
    *bounds = (Bounds){grid->lowest, grid->highest, grid->blocks.count};
    return !coord_equal(before.from, bounds->from) || !coord_equal(before.to, bounds->to);
}

static void add_text(Pairs *pairs, const char *key, const char *text) {
    msgpack_packer packer = pairs_add(pairs, key);
    pack_text(&packer, text);
}

static void add_optional_text(Pairs *pairs, Purpose purpose, const char *key, const char *text) {
    if (text || purpose == FOR_ANSWER) add_text(pairs, key, text);
}

static void add_number(Pairs *pairs, const char *key, double number) {
    msgpack_packer packer = pairs_add(pairs, key);
    pack_double(&packer, number);
}

static void add_coord(Pairs *pairs, const char *key, Coord at) {
    msgpack_packer packer = pairs_add(pairs, key);
    msgpack_pack_array(&packer, 3);
    msgpack_pack_int32(&packer, at.x);
    msgpack_pack_int32(&packer, at.y);
    msgpack_pack_int32(&packer, at.z);
}

static void add_corners(Pairs *pairs, const Bounds *bounds) {
    if (!bounds->count) return;
    add_coord(pairs, "from", bounds->from);
    add_coord(pairs, "to", bounds->to);
}

static void add_words(Pairs *pairs, const char *key, const char *const *words, size_t count) {
    msgpack_packer packer = pairs_add(pairs, key);
    msgpack_pack_array(&packer, count);
    for (size_t i = 0; i < count; i++) pack_text(&packer, words[i]);
}

static void describe_type(const ThingType *type, Pairs *type_info) {
    Pairs pairs = {0};
    const char *traits[TRAIT_COUNT], *ports[PORT_COUNT];
    size_t trait_count = 0, port_count = 0, slot_count = 0;
    FOR_EACH_BIT (trait, type->traits) traits[trait_count++] = trait_names[trait];
    add_words(&pairs, "traits", traits, trait_count);
    for (int port = 0; port < PORT_COUNT; port++)
        if (type_has_port(type, (Port)port)) ports[port_count++] = type->ports[port].name;
    add_words(&pairs, "ports", ports, port_count);
    while (type->slots && type->slots[slot_count]) slot_count++;
    msgpack_packer packer = pairs_add(&pairs, "slots");
    msgpack_pack_array(&packer, slot_count);
    for (size_t slot = 0; slot < slot_count; slot++) pack_text(&packer, slot_classes[type->slots[slot]].word);
    pairs_add_map(type_info, type->name, &pairs);
}

static void describe_world(const World *world, const Bounds *bounds, Pairs *pairs) {
    add_optional_text(pairs, FOR_INDEX, "name", world->name);
    add_corners(pairs, bounds);

    Sample sample;
    atmosphere_sample(&world->atmospheres, world->planet_atmosphere, &sample);
    // A description is the same whenever it is made, so this is the night's. The present is in `state`.
    if (sky_moves(&world->sky) && sample.total_moles > 0) {
        sample.temperature_k = world->sky.day.night_k;
        sample.pressure_kpa = sample.total_moles * GAS_CONSTANT * sample.temperature_k / CELL_VOLUME_L;
    }
    Pairs planet = {0}, moles = {0};
    add_number(&planet, "pressure", sample.pressure_kpa);
    add_number(&planet, "temperature", sample.temperature_k);
    for (int species = 0; species < SPECIES_COUNT; species++)
        if (sample.gas.moles[species] > 0) add_number(&moles, species_table[species].name, sample.gas.moles[species]);
    pairs_add_map(&planet, "moles", &moles);
    pairs_add_map(pairs, "planet", &planet);

    msgpack_packer packer = pairs_add(pairs, "species");
    msgpack_pack_array(&packer, SPECIES_COUNT);
    for (int species = 0; species < SPECIES_COUNT; species++) pack_text(&packer, species_table[species].name);
    packer = pairs_add(pairs, "types");
    const TypeTable types = world->types;
    msgpack_pack_array(&packer, types.count);
    for (ThingKind kind = 0; kind < types.count; kind++) pack_text(&packer, kind ? types.rows[kind]->name : "none");
    Pairs type_info = {0};
    for (ThingKind kind = THING_NONE + 1; kind < types.count; kind++) describe_type(types.rows[kind], &type_info);
    pairs_add_map(pairs, "type_info", &type_info);
}

static void describe_room(const World *world, uint32_t index, Pairs *pairs) {
    const Room *room = &world->rooms.items[index];
    Bounds bounds = {
        .from = {INT32_MAX, INT32_MAX, INT32_MAX}, .to = {INT32_MIN, INT32_MIN, INT32_MIN}, .count = room->count};
    for (uint32_t i = 0; i < room->count; i++) take_in(&bounds, place_coord(&world->grid, room->places[i]));
    add_number(pairs, "id", index);
    add_corners(pairs, &bounds);
    add_number(pairs, "cells", room->count);
}

// In centimetres from the centre of cell [0, 0, 0].
static void pack_position(msgpack_packer *packer, Coord at, const Fitting *fitting) {
    const int32_t cell[] = {at.x, at.y, at.z};
    msgpack_pack_array(packer, COUNT_OF(cell));
    for (size_t axis = 0; axis < COUNT_OF(cell); axis++)
        msgpack_pack_int32(packer, cell[axis] * 2 * HALF_CELL_CM + fitting->offset_cm[axis]);
}

// Pieces that ride a rocket are left out, or their whole network would be sent again at each tick of a flight.
static void describe_pipe(const World *world, const PipeNetwork *network, Pairs *pairs) {
    IdList pieces = {0};
    FOR_EACH_LISTED (fixture, &world->things, &network->fixtures) {
        if (pieces.count == MAX_LISTED_PIECES) break;
        if (type_is_piece(fixture->type) && fixture->rocket == NO_ID) list_push(&pieces, fixture->index);
    }
    if (!pieces.count) return;
    msgpack_packer packer = pairs_add(pairs, "pieces");
    msgpack_pack_array(&packer, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++) {
        const Thing *piece = thing_at(&world->things, pieces.items[i]);
        pack_position(&packer, piece->at, &piece->fitting);
    }
    list_free(&pieces);
}

static void pack_thing_target(msgpack_packer *packer, const World *world, const Thing *thing) {
    Text text = {0};
    thing_append_target(world, thing, &text);
    pack_text(packer, text.items);
    list_free(&text);
}

static void add_pins(Pairs *pairs, const World *world, const Thing *thing) {
    Pairs pins = {0};
    for (int pin = 0; type_holds_chip(thing->type) && pin < PIN_COUNT; pin++) {
        const Thing *device = thing_of(&world->things, chip_of(thing)->pins[pin]);
        if (!device) continue;
        msgpack_packer packer = pairs_add(&pins, (char[]){'d', (char)('0' + pin), '\0'});
        pack_thing_target(&packer, world, device);
    }
    pairs_add_map(pairs, "pins", &pins);
}

static void add_writable(Pairs *pairs, Target target, const Thing *thing) {
    Field fields[FIELD_COUNT];
    const char *names[FIELD_COUNT];
    const uint32_t field_count = thing ? thing_fields(thing, fields) : 0;
    size_t count = 0;
    for (uint32_t i = 0; i < field_count; i++)
        if (thing_can_set(thing, fields[i])) names[count++] = field_table[fields[i]].name;
    if (target.kind == TARGET_CABLE) names[count++] = field_table[FIELD_Supply].name;
    if (target.kind == TARGET_ROCKET) names[count++] = field_table[FIELD_State].name;
    add_words(pairs, "writable", names, count);
}

// Keys that list species, such as a filtration unit's `filters`, are no fields, so no frame's `state` has them.
static void add_species_keys(const Thing *thing, Pairs *pairs) {
    FOR_EACH_MEMBER (member, thing->type->members) {
        if (!member->is_key || member->storage != STORED_AS_SPECIES_SET) continue;
        const SpeciesSet set = *(const SpeciesSet *)member_address(thing, member) | slots_filtered_gases(thing);
        const char *names[SPECIES_COUNT];
        size_t count = 0;
        FOR_EACH_BIT (species, set) names[count++] = species_table[species].name;
        add_words(pairs, member->name, names, count);
    }
}

static const char *cable_name(const World *world, uint32_t cable) {
    return cable == NO_ID ? NULL : world->cables.items[cable].name;
}

static void add_data_networks(Pairs *pairs, const World *world, const Thing *thing) {
    const char *names[MAX_DATA_PORTS];
    size_t count = 0;
    for (int port = 0; port < MAX_DATA_PORTS && thing_data_cable(thing, port) != NO_ID; port++)
        names[count++] = cable_name(world, thing_data_cable(thing, port));
    if (count > 1) add_words(pairs, "data", names, count);
}

static void add_offset(Pairs *pairs, const Fitting *fitting) {
    const Coord offset = {fitting->offset_cm[0], fitting->offset_cm[1], fitting->offset_cm[2]};
    if (!coord_equal(offset, (Coord){0})) add_coord(pairs, "offset_cm", offset);
}

static void describe_thing(const World *world, const Thing *thing, Purpose purpose, Pairs *pairs) {
    const ThingType *type = thing->type;
    add_text(pairs, "type", type->name);
    if (purpose == FOR_INDEX) {
        add_coord(pairs, "at", thing_coord(world, thing));
        if (type->stands == STANDS_ON_FACE) add_text(pairs, "face", face_names[thing->face]);
        add_optional_text(pairs, purpose, "label", thing->label);
        if (type->traits & TRAIT(STAND_IN)) add_optional_text(pairs, purpose, "prefab", thing->prefab);
        add_offset(pairs, &thing->fitting);
    } else {
        add_optional_text(pairs, purpose, "prefab", thing->prefab ? thing->prefab : type->prefab);
        add_optional_text(pairs, purpose, "label", thing->label ? thing->label : thing->name);
        msgpack_packer packer = pairs_add(pairs, "pressable");
        pack_bool(&packer, type->press != NULL);
        Text obstacle = {0};
        if (append_press_obstacle(world, thing, &obstacle)) add_text(pairs, "press_obstacle", obstacle.items);
        list_free(&obstacle);
    }
    add_optional_text(pairs, purpose, "cable", cable_name(world, thing->cable));
    add_data_networks(pairs, world, thing);
    if (thing->power_is_apart)
        add_text(pairs, "power", thing->power_apart == NO_ID ? "none" : cable_name(world, thing->power_apart));
    if (thing->power_output != NO_ID) add_text(pairs, "power_output", cable_name(world, thing->power_output));
    if (purpose == FOR_ANSWER) {
        add_pins(pairs, world, thing);
        return;
    }
    if (thing->rocket != NO_ID) add_text(pairs, "rocket", world->rockets.items[thing->rocket].name);
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (thing->pipes[port] != NO_ID)
            add_text(pairs, type->ports[port].name, world->pipes.items[thing->pipes[port]].name);
    add_species_keys(thing, pairs);
}

static bool is_end_of(const Thing *thing, uint32_t pipe) {
    if (!thing->serial || thing->type->traits & TRAIT(PIPE)) return false;
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (thing->pipes[port] == pipe) return true;
    return false;
}

static void add_ends(Pairs *pairs, const World *world, uint32_t pipe) {
    IdList ends = {0};
    for (uint32_t i = 0; i < world->things.slots && ends.count < MAX_LISTED_ENDS; i++)
        if (is_end_of(thing_at(&world->things, i), pipe)) list_push(&ends, i);
    msgpack_packer packer = pairs_add(pairs, "ends");
    msgpack_pack_array(&packer, ends.count);
    for (uint32_t i = 0; i < ends.count; i++)
        pack_thing_target(&packer, world, thing_at(&world->things, ends.items[i]));
    list_free(&ends);
}

// The prefab in each slot, or nil.
static void add_slots(Pairs *pairs, const Thing *thing) {
    const uint32_t count = slot_count_of(thing->type, thing->prefab_info);
    if (!count) return;
    msgpack_packer packer = pairs_add(pairs, "slots");
    msgpack_pack_array(&packer, count);
    for (uint32_t slot = 0; slot < count; slot++) pack_text(&packer, slot_occupant(thing, slot));
}

void describe_details(const World *world, Target target, const char *error_key, Pairs *pairs) {
    if (target.kind == TARGET_PIPE) add_ends(pairs, world, target.index);
    Thing plain;
    const Thing *thing = target_thing(world, target, &plain);
    if (target.kind == TARGET_SLOT)
        add_text(pairs, "item", slot_occupant(thing_at(&world->things, target.index), target.part));
    if (thing) add_slots(pairs, thing);
    if (!thing || !type_holds_chip(thing->type)) return;
    Text error = {0};
    add_optional_text(pairs, FOR_ANSWER, "source", housing_source(thing));
    add_number(pairs, "line", chip_of(thing)->line);
    add_optional_text(pairs, FOR_ANSWER, error_key, housing_append_error(world, thing, &error) ? error.items : NULL);
    list_free(&error);
    describe_chip(world, thing, pairs);
}

static void describe(msgpack_packer *packer, const World *world, Target target, Purpose purpose, const Bounds *bounds) {
    static const char *const kinds[] = {
        [TARGET_ROOM] = "room",       [TARGET_PIPE] = "pipe",   [TARGET_CABLE] = "cable",
        [TARGET_ROCKET] = "rocket",   [TARGET_THING] = "thing", [TARGET_PLAIN_STRUCTURE] = "structure",
        [TARGET_CELL] = "cell",       [TARGET_WORLD] = "world", [TARGET_SLOT] = "slot",
        [TARGET_REAGENT] = "reagent",
    };
    Thing plain;
    const Thing *thing = target_thing(world, target, &plain);
    Pairs pairs = {0};
    list_reserve(&pairs.bytes, 256);
    add_text(&pairs, "kind", kinds[target.kind]);
    if (purpose == FOR_ANSWER) add_writable(&pairs, target, thing);
    if (purpose == FOR_INDEX && target.kind == TARGET_WORLD) describe_world(world, bounds, &pairs);
    if (purpose == FOR_INDEX && target.kind == TARGET_ROOM) describe_room(world, target.index, &pairs);
    if (purpose == FOR_INDEX && target.kind == TARGET_PIPE)
        describe_pipe(world, &world->pipes.items[target.index], &pairs);
    if (thing) describe_thing(world, thing, purpose, &pairs);
    if (purpose == FOR_ANSWER) describe_details(world, target, "error", &pairs);
    pack_pairs(packer, &pairs);
    list_free(&pairs.bytes);
}

uint64_t description_mark(const World *world, Target target) {
    if (target.kind == TARGET_THING) return slots_filtered_gases(thing_at(&world->things, target.index));
    if (target.kind != TARGET_PIPE) return 0;
    // Fixtures are listed by rising serial, so one that comes changes the last serial, and one that only goes the
    // count.
    const ThingList *fixtures = &world->pipes.items[target.index].fixtures;
    const uint64_t last_serial = fixtures->refs.count ? fixtures->refs.items[fixtures->refs.count - 1].serial : 0;
    return last_serial << 32 | thing_list_count(fixtures);
}

void describe_for_index(const World *world, Target target, const Bounds *bounds, Text *out) {
    msgpack_packer packer = packer_into(out);
    describe(&packer, world, target, FOR_INDEX, bounds);
}

void describe_for_answer(msgpack_packer *packer, World *world, Target target) {
    describe(packer, world, target, FOR_ANSWER, NULL);
}
