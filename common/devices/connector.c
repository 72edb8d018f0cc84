// Storages and connectors open the canister or portable tank in slot 0 to their pipe networks.
#include "common/devices/machine.h"
#include "common/devices/steps.h"
#include "common/things/slots.h"
#include "common/things/thing_spec.h"

#include <string.h>

#define PORTABLE_L 790
#define INSULATED_PORTABLES "DynamicGasTankAdvanced"

static bool holds_vessel(const Thing *thing) {
    const Item *item = slot_item(thing, 0);
    return item && item->values[SLOT_FIELD_Volume] > 0;
}

// Gas needs something to be in, so a thing that is given some gets its type's usual item.
static void spawned(World *world, Thing *thing, const ThingSpec *spec) {
    (void)world;
    if (!slot_item(thing, 0) && spec->gas.kind != GAS_VACUUM)
        holdings_put_item(&thing->holdings, 0, item_create(thing->type->figures));
}

static ThermalFactors item_factors(const World *world, const Thing *thing) {
    (void)world;
    const Item *item = slot_item(thing, 0);
    // In real saves a portable scrubber or air conditioner, which the table of items lacks, exchanges no heat.
    if (!item || item->info.volume_l == 0 ||
        strncmp(item->prefab, INSULATED_PORTABLES, strlen(INSULATED_PORTABLES)) == 0)
        return (ThermalFactors){0};
    const SlotClass class = item->info.slot_class;
    const bool is_canister = class == SLOT_GAS_CANISTER || class == SLOT_LIQUID_CANISTER;
    return is_canister ? (ThermalFactors){0.04, 0.04, 0.081} : (ThermalFactors){0.129, 0.129, 0.515};
}

static bool pool_with(World *world, const Thing *thing, Port port, MatterState state) {
    return holds_vessel(thing) &&
           transfer_mix(world, thing_end(world, thing), port_end(world, thing, port), state, thing_via(thing));
}

static void pool_with_pipe(World *world, Thing *thing) {
    const bool leaks = piece_leaks(world, thing);
    if (pool_with(world, thing, PORT_OWN, MATTER_ALL) || leaks) return;
    thing_try_idling(world, thing, holds_vessel(thing) ? port_end(world, thing, PORT_OWN) : no_end(), no_end());
}

static void pool_gas_and_liquid(World *world, Thing *thing) {
    bool moved = pool_with(world, thing, PORT_INPUT, MATTER_GAS);
    const Passage liquid_way = passage_of(world, thing, PORT_VESSEL, PORT_INPUT2);
    moved |= holds_vessel(thing) && pool_liquids(&liquid_way);
    if (!moved) machine_try_idling(world, thing);
}

static double read_quantity_held(const World *world, const Thing *thing, Field field) {
    (void)field;
    return atmosphere_total_moles(&world->atmospheres, thing->atmosphere);
}

static const Member storage_members[] = {COMPUTED_FIELD(Quantity, read_quantity_held), {0}};

// clang-format off
#define HOLDER(type_name, prefab_name, usual_item, ...)                                                                \
    const ThingType type_name##_type = {                                                                               \
        DEVICE(#type_name, prefab_name), .traits = TRAIT(CONNECTOR), .vessel_is_item = true, .figures = (usual_item),  \
        .spawned = spawned, .vessel_factors = item_factors, __VA_ARGS__}
#define STORAGE(litres)                                                                                                \
    .members = storage_members, .ports = {PIPE_PORT(OWN, "pipe"), VESSEL_PORT(litres), DATA_PORT},                     \
    .readings = {READINGS_OF(OWN, VESSEL)}, .tick = pool_with_pipe

HOLDER(gas_tank_storage, "StructureGasTankStorage", "ItemGasCanisterEmpty", STORAGE(64));
HOLDER(liquid_tank_storage, "StructureLiquidTankStorage", "ItemLiquidCanisterEmpty", STORAGE(12.4));
HOLDER(tank_connector, "StructureTankConnector", "DynamicGasCanisterEmpty", .thermal = PIECE_FACTORS(0.005),
       .ports = {PIECE_PORT(100), VESSEL_PORT(PORTABLE_L)}, .tick = pool_with_pipe);
HOLDER(portables_connector, "StructurePortablesConnector", "DynamicGasCanisterEmpty", .tick = pool_gas_and_liquid,
       .ports = {PIPE_PORT(INPUT, "input"), PIPE_PORT(INPUT2, "input2"), VESSEL_PORT(PORTABLE_L), DATA_PORT});
// clang-format on
