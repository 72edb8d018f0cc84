// Sends what its filters catch to its output, and the rest to its waste.
#include "common/devices/pipe_device.h"
#include "common/ic10/housing.h"
#include "common/things/power.h"
#include "common/things/slots.h"
#include "common/things/thing_spec.h"

#define TRACE_SHARE 0.001 // of the input's moles; below it, a filter takes all that is left
#define IDLE_W 10.0
#define MOST_WORKING_W 100.0
#define FULL_DRAW_KPA 1000.0

enum { MODE_IDLE, MODE_ACTIVE };
enum { FILTER_SLOTS = 2 };

typedef struct {
    SpeciesSet filters; // those of the key `filters` that are in no slot
    int32_t mode;
    bool open; // this and `setting` are held for scripts, and do nothing
    double setting;
} Filtration;

// What one tick's draw from the input sends to the output.
typedef struct {
    const Atmospheres *atmospheres;
    AtmosphereId input;
    double total_moles;
    SpeciesSet caught, traces; // the second is a part of the first
} Haul;

// Returns whether there was any that an earlier filter had not taken.
static bool catch_species(Haul *haul, SpeciesSet species) {
    species &= ~haul->caught;
    double moles = 0;
    FOR_EACH_BIT (one, species) moles += atmosphere_moles(haul->atmospheres, haul->input, (Species)one);
    haul->caught |= species;
    if (moles > 0 && moles < TRACE_SHARE * haul->total_moles) haul->traces |= species;
    return moles > 0;
}

static void use_filter(World *world, Thing *unit, Item *filter, Haul *haul) {
    double *quantity = &filter->values[SLOT_FIELD_Quantity];
    if (!(*quantity > 0) || !catch_species(haul, filter->info.catches) || filter->never_wears) return;
    thing_changed(world, unit);
    filter->worked_ticks++;
    if (filter->worked_ticks < filter->info.ticks_per_wear) return;
    filter->worked_ticks = 0;
    *quantity = fmax(0, *quantity - 1);
}

// Returns what that draws beyond IDLE_W.
static double filter(World *world, Thing *unit, const Side *in, const Side *out, const Side *waste) {
    const double moles = boosted_stroke_moles(in, fmax(out->pressure_kpa, waste->pressure_kpa));
    if (moles == 0) return 0;
    const AtmosphereId input = in->end.atmosphere;
    Haul haul = {&world->atmospheres, input, atmosphere_total_moles(&world->atmospheres, input), 0, 0};
    for (uint32_t slot = 0; slot < FILTER_SLOTS; slot++)
        if (slot_item(unit, slot)) use_filter(world, unit, slot_item(unit, slot), &haul);
    FOR_EACH_BIT (species, THING_STATE(Filtration, unit)->filters) catch_species(&haul, 1U << species);

    const double fraction = moles / haul.total_moles;
    if (haul.traces) transfer_species(world, in->end, out->end, haul.traces, 1, thing_via(unit));
    transfer_species(world, in->end, out->end, haul.caught & ~haul.traces, fraction, thing_via(unit));
    transfer_species(world, in->end, waste->end, ALL_SPECIES & ~haul.caught, fraction, thing_via(unit));
    return MOST_WORKING_W * fmin(1, in->pressure_kpa / FULL_DRAW_KPA);
}

static double work(World *world, Thing *unit) {
    if (!thing_is_running(unit)) return 0;
    Side in = {0}, out = {0}, waste = {0};
    const bool has_networks = side_of_port(world, unit, PORT_INPUT, &in) &&
                              side_of_port(world, unit, PORT_OUTPUT, &out) &&
                              side_of_port(world, unit, PORT_OUTPUT2, &waste);
    if (!machine_check_error(world, unit, has_networks) || THING_STATE(Filtration, unit)->mode == MODE_IDLE) return 0;
    return filter(world, unit, &in, &out, &waste);
}

static void tick(World *world, Thing *unit) {
    power_set_draw(world, unit, IDLE_W + work(world, unit));
    thing_runs_or_idles(world, unit);
}

static uint32_t first_free_slot(const Thing *unit) {
    uint32_t slot = 0;
    while (slot < FILTER_SLOTS && slot_item(unit, slot)) slot++;
    return slot;
}

// A gas gets a filter that never wears, while there is a free slot. Either way its liquid is caught too.
static void fit_lasting_filter(World *world, Thing *unit, Species species) {
    Filtration *state = THING_STATE(Filtration, unit);
    const char *prefab = lasting_filter_for(species);
    if (!prefab || !(state->filters & 1U << species)) return;
    const uint32_t slot = first_free_slot(unit);
    if (slot == FILTER_SLOTS || slot_class_of(unit->type, unit->prefab_info, slot) != SLOT_GAS_FILTER) {
        state->filters |= item_info_find(prefab).catches;
        return;
    }
    Item *item = item_create(prefab);
    item->never_wears = true;
    state->filters &= ~item->info.catches;
    slot_insert(world, unit, slot, item);
}

static void spawned(World *world, Thing *unit, const ThingSpec *spec) {
    const Value *filters = thing_spec_key(spec, "filters");
    if (!filters) return;
    const bool is_list = filters->kind == VALUE_LIST;
    for (uint32_t i = 0; i < (is_list ? filters->count : 1); i++) {
        Species species;
        if (species_find((is_list ? &filters->items[i] : filters)->string, &species, NULL))
            fit_lasting_filter(world, unit, species);
    }
}

static const Member members[] = {
    WRITABLE_FIELD(Mode, Filtration, mode, MODE_IDLE, MODE_ACTIVE, .initial = MODE_ACTIVE),
    WRITABLE_FIELD(Open, Filtration, open, 0, 1),
    ANY_VALUE_FIELD(Setting, Filtration, setting),
    KEY_MEMBER("filters", Filtration, filters, .most = ALL_SPECIES),
    CHIP_MEMBERS,
    {0},
};

const ThingType filtration_type = {
    DEVICE("filtration", "StructureFiltration"),
    STATE(Filtration, members),
    MACHINE_HOLDS_CHIP,
    .traits = TRAIT(FILTER) | TRAIT(IGNORES_SETTING),
    .draw_w = IDLE_W,
    .waste_heat = WASTES_NOTHING,
    .ports = {INPUT_AND_OUTPUT_PORTS, PIPE_PORT(OUTPUT2, "waste"), POWER_AND_DATA_PORTS},
    .readings = {READINGS_OF(INPUT, INPUT), READINGS_OF(OUTPUT, OUTPUT), READINGS_OF(OUTPUT2, OUTPUT2)},
    .slots = (const SlotClass[]){SLOT_GAS_FILTER, SLOT_GAS_FILTER, SLOT_CHIP, SLOT_NONE},
    .spawned = spawned,
    .tick = tick,
};
