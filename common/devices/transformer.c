// Passes on up to Setting watts. Its output is served on credit, and its input then pays the debt.
#include "common/base/maths.h"
#include "common/devices/bridge.h"

#include <float.h>

#define OWN_W 10.0

typedef struct {
    double setting_w, debt_j;
} Transformer;

static Transformer *state_of(const Thing *transformer) { return THING_STATE(Transformer, transformer); }
static bool is_live(const Thing *transformer) { return bridge_is_on(transformer) && !bridge_is_looped(transformer); }

static double offer_w(const World *world, const Thing *transformer) {
    if (!is_live(transformer)) return 0;
    return maths_min(state_of(transformer)->setting_w, bridge_input_potential_w(world, transformer));
}

static double draw_w(const Thing *transformer) {
    const Transformer *state = state_of(transformer);
    return is_live(transformer) ? maths_min(state->setting_w + OWN_W, state->debt_j) : 0;
}

static void give(Thing *transformer, double joules) { state_of(transformer)->debt_j += joules; }
static void receive(Thing *transformer, double joules) { state_of(transformer)->debt_j -= joules; }

static const Bridge bridge = {offer_w, draw_w, give, receive};

static double read_field(const World *world, const Thing *transformer, Field field) {
    (void)world;
    const double most_w = transformer->type->members[0].most;
    return field == FIELD_Maximum ? most_w : state_of(transformer)->setting_w / most_w;
}

// The first member gives the Maximum.
#define TRANSFORMER(name, prefab_name, most_w)                                                                         \
    static const Member name##_members[] = {                                                                           \
        WRITABLE_FIELD(Setting, Transformer, setting_w, 0, most_w),                                                    \
        COMPUTED_FIELD(Maximum, read_field),                                                                           \
        COMPUTED_FIELD(Ratio, read_field),                                                                             \
        COMPUTED_FIELD(Error, bridge_read),                                                                            \
        KEY_MEMBER("debt", Transformer, debt_j, .unit = UNIT_ENERGY, .most = DBL_MAX),                                 \
        {0},                                                                                                           \
    };                                                                                                                 \
    const ThingType name##_type = {BRIDGE(#name, prefab_name, bridge), STATE(Transformer, name##_members),             \
                                   .draw_w = OWN_W, .waste_heat = WASTES_LITTLE}

TRANSFORMER(transformer_small, "StructureTransformerSmall", 5000);
TRANSFORMER(transformer_medium, "StructureTransformerMedium", 25000);
TRANSFORMER(transformer, "StructureTransformer", 50000);
