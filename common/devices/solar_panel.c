// Offers power by how squarely it faces the sun. A write sets a target, towards which it turns a little in each tick.
#include "common/devices/catalogue.h"
#include "common/devices/device.h"
#include "common/thermo/sunlight.h"
#include "common/things/power.h"

#define HORIZONTAL_STEP 4.5
#define VERTICAL_STEP 4.09
#define LEAST_VERTICAL 15.0
#define UPRIGHT 90.0
#define MOST_VERTICAL 165.0
#define FULL_TURN 360.0
#define LEAST_OFFER_W 0.1
#define LOG_OF_1_4 0.3364722366212129

// Angles are in degrees.
typedef struct {
    double horizontal, vertical, target_horizontal, target_vertical;
    double ratio;
    Direction facing; // follows from the angles, and is kept because sines are slow
} Panel;

static Panel *state_of(const Thing *panel) { return THING_STATE(Panel, panel); }

static double size_of(const Thing *panel) { return panel->kind == THING_SOLAR_PANEL_LARGE ? 5.5 : 1; }

// Stronger light than 700 W's worth gives ever less in return.
static double maximum_w(const World *world, const Thing *panel) {
    const double light_w = 4 * world->sky.day.irradiance;
    return size_of(panel) * (light_w <= 700 ? light_w : light_w * LOG_OF_1_4 / maths_log(light_w / 500));
}

static Direction facing_of(const Thing *thing) {
    const Panel *panel = state_of(thing);
    if (thing->kind == THING_SOLAR_PANEL_FIXED) return (Direction){0, 1, 0};
    const double tilt = (panel->vertical - UPRIGHT) * RADIANS_PER_DEGREE;
    const double bearing = panel->horizontal * RADIANS_PER_DEGREE;
    const double right = maths_sin(tilt) * maths_sin(bearing);
    const double up = -maths_sin(tilt) * maths_cos(bearing);
    const double forward = maths_cos(tilt);
    const Axes axes = fitting_axes(&thing->fitting);
    return (Direction){right * axes.right.x + up * axes.up.x + forward * axes.forward.x,
                       right * axes.right.y + up * axes.up.y + forward * axes.forward.y,
                       right * axes.right.z + up * axes.up.z + forward * axes.forward.z};
}

static double ratio_of(World *world, Thing *panel) {
    if (!thing_is_finished(panel) || !place_is_sunlit(world, thing_place(world, panel))) return 0;
    const Direction facing = state_of(panel)->facing;
    const Direction miss = {facing.x - world->sky.sun.x, facing.y - world->sky.sun.y, facing.z - world->sky.sun.z};
    return maths_max(0, 1 - sqrt(direction_dot(miss, miss)));
}

static void update_offer(World *world, Thing *panel) {
    const double ratio = ratio_of(world, panel);
    if (ratio != state_of(panel)->ratio) thing_changed(world, panel);
    state_of(panel)->ratio = ratio;
    const double soundness = maths_clamp(panel->health / FULL_HEALTH, 0, 1);
    const double offer_w = ratio > 0 ? maximum_w(world, panel) * ratio * soundness : 0;
    power_set_offer(world, panel, offer_w > LEAST_OFFER_W ? offer_w : 0);
}

// From 0 up to 360. What is not finite gives 0.
static double wrapped(double degrees) {
    const double rest = fmod(degrees, FULL_TURN);
    const double within = rest < 0 ? rest + FULL_TURN : rest;
    return within > 0 && within < FULL_TURN ? within : 0;
}

static void turn(Panel *panel) {
    const double across = remainder(panel->target_horizontal - panel->horizontal, FULL_TURN); // the short way round
    const bool arrives = fabs(across) <= HORIZONTAL_STEP;
    panel->horizontal =
        arrives ? panel->target_horizontal : wrapped(panel->horizontal + copysign(HORIZONTAL_STEP, across));
    panel->vertical =
        maths_clamp(panel->target_vertical, panel->vertical - VERTICAL_STEP, panel->vertical + VERTICAL_STEP);
}

static void tick(World *world, Thing *thing) {
    Panel *panel = state_of(thing);
    if (panel->horizontal != panel->target_horizontal || panel->vertical != panel->target_vertical) {
        turn(panel);
        panel->facing = facing_of(thing);
        thing_changed(world, thing);
    } else if (!world->sky.day.has_sun) {
        idle_pool_slot(&world->things, thing->pool_slot);
    }
    update_offer(world, thing);
}

static void spawned(World *world, Thing *thing, const ThingSpec *spec) {
    (void)world;
    (void)spec;
    Panel *panel = state_of(thing);
    panel->horizontal = wrapped(panel->horizontal);
    panel->target_horizontal = panel->horizontal;
    panel->target_vertical = panel->vertical;
    panel->facing = facing_of(thing);
}

static double read_field(const World *world, const Thing *panel, Field field) {
    if (field == FIELD_Maximum) return maximum_w(world, panel);
    return field == FIELD_Horizontal ? state_of(panel)->horizontal : state_of(panel)->vertical;
}

static void write_target(World *world, Thing *panel, Field field, double degrees) {
    (void)world;
    if (field == FIELD_Horizontal)
        state_of(panel)->target_horizontal = wrapped(degrees);
    else
        state_of(panel)->target_vertical = maths_clamp(degrees, LEAST_VERTICAL, MOST_VERTICAL); // NaN gives the least
}

#define ANGLE_FIELD(Name)                                                                                              \
    COMPUTED_FIELD(Name, read_field, .write = write_target, .access = WRITE_REAL, .least = -INFINITY, .most = INFINITY)
#define FACING_MEMBER(axis) SAVED_MEMBER("facing_" #axis, Panel, facing.axis, .least = -2, .most = 2)
#define VERTICAL_RANGE .least = LEAST_VERTICAL, .most = MOST_VERTICAL, .initial = UPRIGHT

static const Member members[] = {
    ANGLE_FIELD(Horizontal),
    ANGLE_FIELD(Vertical),
    READ_ONLY_FIELD(Charge, Thing, offer_w, .is_common = true),
    READ_ONLY_FIELD(Ratio, Panel, ratio, .most = 1),
    COMPUTED_FIELD(Maximum, read_field),
    KEY_MEMBER("horizontal", Panel, horizontal, .least = -FULL_TURN, .most = FULL_TURN),
    KEY_MEMBER("vertical", Panel, vertical, VERTICAL_RANGE),
    SAVED_MEMBER("target_horizontal", Panel, target_horizontal, .most = FULL_TURN),
    SAVED_MEMBER("target_vertical", Panel, target_vertical, VERTICAL_RANGE),
    FACING_MEMBER(x),
    FACING_MEMBER(y),
    FACING_MEMBER(z),
    {0},
};

#define PANEL(type_name, prefab_name)                                                                                  \
    {                                                                                                                  \
        DEVICE(type_name, prefab_name), STATE(Panel, members),                                                         \
            .traits = TRAIT(GENERATOR), .ports = {DATA_PORT}, .spawned = spawned, .tick = tick,                        \
            .limit = "no sun falls on it", .update_offer = update_offer                                                \
    }

const ThingType solar_panel_type = PANEL("solar_panel", "StructureSolarPanel");
const ThingType solar_panel_large_type = PANEL("solar_panel_large", "StructureSolarPanel1x5");
const ThingType solar_panel_fixed_type = PANEL("solar_panel_fixed", "StructureSolarPanelFlat");
