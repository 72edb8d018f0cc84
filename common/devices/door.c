// Doors, glass doors, airlocks and blast doors. Open moves the leaf; On and power have no part in it.
#include "common/devices/door.h"

#include "common/ic10/chip.h"
#include "common/ic10/explain.h"
#include "common/things/structure.h"
#include "common/things/write_notices.h"

// The leaf moves at once, so it is never busy.
double door_read_idle(const World *world, const Thing *door, Field field) {
    (void)world;
    (void)door;
    (void)field;
    return 1;
}

// A script that also writes this door's Open knows the difference, and means On as the power switch.
// One that writes On 0 and can never close the door does not.
static void notice_on_write(World *world, const Thing *door) {
    const Thing *housing = world->things.running_chip;
    const bool on_drops_field = door->type->traits & TRAIT(FORCE_FIELD) && world->off_cuts_power;
    if (world->things.being_spawned || on_drops_field || !write_notice_is_new(world, "on_is_not_open", door)) return;
    if (housing && chip_may_write(world, housing, door, FIELD_Open, !door->on)) return;
    write_notice_add(world, "on_is_not_open", door, FIELD_On,
                     "On is its power switch, and neither opens nor closes it; write Open");
}

void door_written(World *world, Thing *door, Field field, double before) {
    if (field == FIELD_On) notice_on_write(world, door);
    if (field == FIELD_Open && door_of(door)->open != before) door_of(door)->setting = door_of(door)->open;
}

bool door_ignores_rewrite(const Thing *door, Field field) {
    (void)door;
    return field != FIELD_On;
}

const char *door_press_obstacle(const World *world, const Thing *door) {
    return door->lock ? obstacle_if_locked(world, door) : obstacle_unless_running(world, door);
}

void door_press(World *world, Thing *door) {
    thing_write(world, door, door_of(door)->mode == DOOR_MODE_LOGIC ? FIELD_Setting : FIELD_Open, !door_of(door)->open);
}

static bool door_can_air_pass(const Thing *door) {
    const bool never_air_pass = door_of(door)->always_block_air && thing_is_finished(door);
    return (door_of(door)->open && !never_air_pass) || structure_can_air_pass(door);
}

typedef struct {
    Door door;
    ThingRef next_leaf; // of a gate that spans several faces
} LeafDoor;

static Thing *next_leaf(const World *world, const Thing *leaf) {
    return thing_of(&world->things, THING_STATE(LeafDoor, leaf)->next_leaf);
}

// The walk ends at a leaf that has moved already, so the leaves may form a ring.
static void leaf_written(World *world, Thing *door, Field field, double before) {
    door_written(world, door, field, before);
    if (field != FIELD_Open || door_of(door)->open == before) return;
    const bool open = door_of(door)->open;
    for (Thing *leaf = next_leaf(world, door); leaf && door_of(leaf)->open != open; leaf = next_leaf(world, leaf)) {
        door_of(leaf)->open = open;
        door_of(leaf)->setting = open;
        structure_refresh(world, leaf);
        thing_changed(world, leaf);
    }
}

static bool has_a_leaf(const ThingType *type) { return type->written == leaf_written; }

static const Member members[] = {
    DOOR_MEMBERS, KEY_MEMBER("next_leaf", LeafDoor, next_leaf, .accepts = has_a_leaf), {0}};

#define LEAF_DOOR(type_name, prefab_name, watts, limit_kpa, more_traits)                                               \
    {                                                                                                                  \
        DOOR(type_name, prefab_name, more_traits), STATE(LeafDoor, members),                                           \
            .draw_w = (watts), .max_pressure_kpa = (limit_kpa), .written = leaf_written,                               \
            .ignores_rewrite = door_ignores_rewrite, .can_air_pass = door_can_air_pass                                 \
    }

const ThingType door_type = LEAF_DOOR("door", "StructureCompositeDoor", 10, 300, 0);
const ThingType glass_door_type = LEAF_DOOR("glass_door", "StructureGlassDoor", 10, 200, TRAIT(TRANSPARENT));
const ThingType airlock_type = LEAF_DOOR("airlock", "StructureAirlock", 25, 1000, 0);
const ThingType blast_door_type = LEAF_DOOR("blast_door", "StructureBlastDoor", 25, 0, 0);
