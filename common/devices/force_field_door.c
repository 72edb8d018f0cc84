// The force-field door of ForceFieldDoorMod. It holds air only while it is closed and Powered, and its draw
// rises with the pressure that it holds back.
#include "common/devices/door.h"
#include "common/things/power.h"
#include "common/things/thing_spec.h"
#include "common/things/write_notices.h"

#include <math.h>

#define IDLE_W 10.0
#define BASE_W 100.0
#define W_PER_KPA 10.0
#define MOST_W 100000.0
#define MOST_JITTER_KPA 5.0

typedef struct {
    Door door;
    bool is_down; // it starts down whatever Open says, and follows Open from the first write
    bool fluctuates;
} ForceField;

static ForceField *state_of(const Thing *field) { return THING_STATE(ForceField, field); }

static bool logic_gives_open(const ThingSpec *spec) {
    for (uint32_t i = 0; spec && i < spec->logic_count; i++)
        if (spec->logic[i].field == FIELD_Open) return true;
    return false;
}

static void written(World *world, Thing *field, Field which, double before) {
    door_written(world, field, which, before);
    if (which != FIELD_On && which != FIELD_Open && which != FIELD_Lock && which != FIELD_Mode) return;
    const bool seals_unasked = state_of(field)->is_down && !door_of(field)->open && which != FIELD_Open;
    if (seals_unasked && !logic_gives_open(world->things.being_spawned) &&
        write_notice_is_new(world, "first_write_seals", field))
        write_notice_add(
            world, "first_write_seals", field, which,
            "a force field starts down, and its first write of any value seals it; write Open to say which you mean");
    state_of(field)->is_down = door_of(field)->open;
    if (!world->things.being_spawned) world->things.draws_are_current = false;
}

static bool ignores_rewrite(const Thing *field, Field which) {
    return door_ignores_rewrite(field, which) && state_of(field)->is_down == door_of(field)->open;
}

static bool field_can_air_pass(const Thing *field) { return state_of(field)->is_down || !field->powered; }

// What sampling reads on each side; NO_ID in rock and in a frame.
static void find_sides(const World *world, const Thing *field, AtmosphereId sides[2]) {
    const Face rising = (Face)(mount_of(field->mount) * 2);
    const Place places[2] = {mount_place(field->mount), place_step(&world->grid, mount_place(field->mount), rising)};
    const int32_t y = place_coord(&world->grid, places[0]).y;
    for (int i = 0; i < 2; i++) {
        double factor = 0;
        const bool is_filled = places[i] != NO_ID && !place_can_contain_atmos(&world->grid, places[i]);
        sides[i] = is_filled ? NO_ID : sampled_at_place(world, places[i], y + (i && rising == FACE_PLUS_Y), &factor);
    }
}

static double held_kpa(const Atmospheres *atmospheres, AtmosphereId front, AtmosphereId rear) {
    if (front == NO_ID || rear == NO_ID) return 0;
    // The nudge keeps a difference of exactly 100 kPa from rounding down to 99.
    return floor(fabs(atmosphere_pressure_kpa(atmospheres, front) - atmosphere_pressure_kpa(atmospheres, rear)) + 1e-6);
}

static void set_draw(World *world, Thing *field, bool may_jitter) {
    AtmosphereId sides[2] = {NO_ID, NO_ID};
    if (!state_of(field)->is_down) find_sides(world, field, sides);
    double kpa = held_kpa(&world->atmospheres, sides[0], sides[1]);
    const bool jitters = may_jitter && kpa >= MOST_JITTER_KPA;
    if (jitters) kpa += fmin(MOST_JITTER_KPA, floor(random_unit(&world->random) * 0.2 * kpa));
    const double draw_w = state_of(field)->is_down ? IDLE_W : fmin(BASE_W + W_PER_KPA * kpa, MOST_W);
    if (draw_w != field->draw_w) {
        power_set_draw(world, field, draw_w);
    } else if (world->ticking && !jitters && (state_of(field)->is_down || (sides[0] != NO_ID && sides[1] != NO_ID))) {
        thing_try_idling(world, field, (End){.atmosphere = sides[0]}, (End){.atmosphere = sides[1]});
    }
}

static void tick(World *world, Thing *field) { set_draw(world, field, state_of(field)->fluctuates); }
static void update_draw(World *world, Thing *field) { set_draw(world, field, false); }

static const char *explain_seal(const Thing *field) {
    const bool never_written = state_of(field)->is_down && !door_of(field)->open;
    if (never_written) return field->powered ? "down: never written to" : "down: no power, and never written to";
    if (!field->powered) return "down: no power";
    return door_of(field)->open ? "down: Open is 1" : "up again now";
}

static const Member members[] = {
    DOOR_MEMBERS,
    KEY_MEMBER("fluctuates", ForceField, fluctuates, .initial = true),
    SAVED_MEMBER("is_down", ForceField, is_down, .initial = true),
    {0},
};

const ThingType force_field_door_type = {
    DOOR("force_field_door", "StructureForceFieldDoor", TRAIT(FORCE_FIELD) | TRAIT(TRANSPARENT)),
    STATE(ForceField, members),
    .draw_w = IDLE_W,
    .draws_while_off = true,
    .indestructible = true,
    .tick = tick,
    .written = written,
    .ignores_rewrite = ignores_rewrite,
    .can_air_pass = field_can_air_pass,
    .explain_seal = explain_seal,
    .update_draw = update_draw,
};
