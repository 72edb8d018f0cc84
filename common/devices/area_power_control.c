// Passes power on without limit, and covers for its input from the battery cell in its slot. As with a transformer,
// its output is served on credit. The input pays the debt if it can, and otherwise the cell does, a tick later.
#include "common/base/maths.h"
#include "common/devices/bridge.h"
#include "common/things/power.h"
#include "common/things/slots.h"

#include <float.h>

#define OWN_W 10.0
#define MOST_CHARGING_W 1000.0

enum { CELL_SLOT };
enum { MODE_IDLE, MODE_DISCHARGED, MODE_DISCHARGING, MODE_CHARGING, MODE_CHARGED };

typedef struct {
    double debt_j;
    double earlier_charge_j; // at the start of the tick, so that Mode can tell rising from falling
    bool open;               // held for scripts
} PowerControl;

static PowerControl *state_of(const Thing *control) { return THING_STATE(PowerControl, control); }

static double capacity_j(const Thing *control) {
    const Item *cell = slot_item(control, CELL_SLOT);
    return cell ? cell->info.capacity_j : 0;
}

static double charge_j(const Thing *control) {
    const Item *cell = slot_item(control, CELL_SLOT);
    return cell ? maths_clamp(cell->values[SLOT_FIELD_Charge], 0, cell->info.capacity_j) : 0;
}

static void add_charge(Thing *control, double joules) {
    if (joules == 0) return;
    const double after_j = maths_min(charge_j(control) + joules, capacity_j(control));
    slot_item(control, CELL_SLOT)->values[SLOT_FIELD_Charge] = after_j;
}

static double charging_w(const Thing *control) {
    if (charge_j(control) >= FULL_SHARE * capacity_j(control)) return 0;
    return maths_min(MOST_CHARGING_W, capacity_j(control) - charge_j(control));
}

static double offer_w(const World *world, const Thing *control) {
    return bridge_is_on(control) ? bridge_input_potential_w(world, control) + charge_j(control) : 0;
}

static double draw_w(const Thing *control) {
    const bool is_passing = bridge_is_on(control) && control->power_output != NO_ID;
    return (is_passing ? maths_max(state_of(control)->debt_j, OWN_W) : 0) + charging_w(control);
}

static void give(Thing *control, double joules) {
    PowerControl *state = state_of(control);
    const double paid_j = maths_clamp(state->debt_j, 0, charge_j(control));
    add_charge(control, -paid_j);
    state->debt_j += joules - paid_j;
}

static void receive(Thing *control, double joules) {
    PowerControl *state = state_of(control);
    state->debt_j -= joules;
    const double stored_j = state->debt_j < 0 ? maths_min(joules, charging_w(control)) : 0;
    add_charge(control, stored_j);
    state->debt_j += stored_j;
}

static const Bridge bridge = {offer_w, draw_w, give, receive};

static void spawned(World *world, Thing *control, const ThingSpec *spec) {
    (void)world;
    (void)spec;
    state_of(control)->earlier_charge_j = charge_j(control);
}

static void tick(World *world, Thing *control) {
    const double before_j = charge_j(control);
    const AtmosphereId air = before_j > 0 ? bridge_surroundings(world, control) : NO_ID;
    const double lost_j = air == NO_ID ? 0 : maths_min(bridge_cold_loss_j(world, air), before_j);
    state_of(control)->earlier_charge_j = before_j;
    add_charge(control, -lost_j);
    power_update(world, control); // even with no loss, as a command may have changed its cell
    if (lost_j == 0) thing_try_idling(world, control, (End){.atmosphere = air}, (End){.atmosphere = NO_ID});
}

static double mode_of(const Thing *control) {
    const double now_j = charge_j(control);
    if (now_j > 0 && now_j >= FULL_SHARE * capacity_j(control)) return MODE_CHARGED;
    if (now_j > state_of(control)->earlier_charge_j) return MODE_CHARGING;
    if (now_j < state_of(control)->earlier_charge_j) return MODE_DISCHARGING;
    return now_j > 0 || control->powered ? MODE_DISCHARGED : MODE_IDLE;
}

static double read_field(const World *world, const Thing *control, Field field) {
    switch (field) {
    case FIELD_Charge: return offer_w(world, control);
    case FIELD_Maximum: return capacity_j(control);
    case FIELD_Ratio: return charge_j(control) > 0 ? charge_j(control) / capacity_j(control) : 0;
    default: assert(field == FIELD_Mode); return mode_of(control);
    }
}

static const Member members[] = {
    WRITABLE_FIELD(Open, PowerControl, open, 0, 1),
    COMPUTED_FIELD(Charge, read_field),
    COMPUTED_FIELD(Maximum, read_field),
    COMPUTED_FIELD(Ratio, read_field),
    OVERRULED_FIELD(Mode, read_field),
    BRIDGE_FLOW_FIELDS,
    KEY_MEMBER("debt", PowerControl, debt_j, .unit = UNIT_ENERGY, .least = -DBL_MAX, .most = DBL_MAX),
    SAVED_MEMBER("earlier_charge", PowerControl, earlier_charge_j),
    {0},
};

const ThingType area_power_control_type = {
    BRIDGE("area_power_control", "StructureAreaPowerControl", bridge),
    STATE(PowerControl, members),
    .draw_w = OWN_W,
    .waste_heat = WASTES_NOTHING,
    .spawned = spawned,
    .tick = tick,
};
