// Heat exchangers. A direct one lies between two networks. In a counterflow one, two streams pass each other.
#include "common/devices/machine.h"
#include "common/devices/steps.h"

#define J_PER_K_AND_AREA 50.0
#define PACKET_J_PER_K 7.8125
#define LEAST_LOT_MOLES 0.008

enum { PACKETS = 8, PACKETS_INSIDE = 4, MOVES = 22 };

static void exchange_directly(World *world, Thing *exchanger) {
    if (!machine_is_sound_or_idles(world, exchanger)) return;
    const double *area = exchanger->type->figures;
    const Passage way = passage_of(world, exchanger, PORT_INPUT, PORT_INPUT2);
    if (!exchange(&way, J_PER_K_AND_AREA * *area)) machine_try_idling(world, exchanger);
}

// What passes along one line in a tick.
typedef struct {
    Passage way;
    double liquid_l, gas_moles;
    double moles, heat_capacity, temperature_k, contact;
} Lot;

static Lot lot_of(Passage way) {
    const Atmospheres *atmospheres = &way.world->atmospheres;
    const AtmosphereId input = way.from.atmosphere;
    Lot lot = {.way = way,
               .liquid_l = liquid_to_level_l(&way),
               .gas_moles = gas_to_level_moles(&way, INFINITY),
               .temperature_k = atmosphere_temperature_k(atmospheres, input),
               .contact = atmosphere_heat_contact(atmospheres, input)};
    const LiquidSums liquids = atmosphere_liquids(atmospheres, input);
    const double liquid_share = lot.liquid_l > 0 ? lot.liquid_l / liquids.litres : 0;
    const double gas_share = lot.gas_moles > 0 ? lot.gas_moles / atmosphere_gas_moles(atmospheres, input) : 0;
    lot.moles = lot.gas_moles + liquid_share * liquids.moles;
    lot.heat_capacity =
        gas_share * atmospheres->common[input].lane[LANE_HEAT_CAPACITY] + liquid_share * liquids.heat_capacity;
    return lot;
}

// The joules that go from the first lot to the second, as their packets slide past each other, the two lines moving
// by turns.
static double counterflow_heat_j(const Lot *first, const Lot *second) {
    const double first_j_per_k = first->heat_capacity / PACKETS, second_j_per_k = second->heat_capacity / PACKETS;
    const double j_per_k =
        fmin(PACKET_J_PER_K * first->contact * second->contact, levelling_heat_j(1, first_j_per_k, second_j_per_k));
    double first_k[PACKETS], second_k[PACKETS];
    for (int i = 0; i < PACKETS; i++) {
        first_k[i] = first->temperature_k;
        second_k[i] = second->temperature_k;
    }
    double total_j = 0;
    for (int move = 0; move < MOVES; move++) {
        for (int position = 0; position < PACKETS_INSIDE; position++) {
            const int a = move / 2 - (PACKETS_INSIDE - 1) + position;
            const int b = PACKETS - (move + 1) / 2 + position;
            if (a < 0 || a >= PACKETS || b < 0 || b >= PACKETS) continue;
            const double joules = j_per_k * (first_k[a] - second_k[b]);
            first_k[a] -= joules / first_j_per_k;
            second_k[b] += joules / second_j_per_k;
            total_j += joules;
        }
    }
    return total_j;
}

static void pass(const Lot *lot) {
    move_liquid(&lot->way, lot->liquid_l);
    move_moles(&lot->way, MATTER_GAS, lot->gas_moles);
}

// The heat is moved between the outputs once the lots have joined them, which comes to the same.
static void exchange_in_counterflow(World *world, Thing *exchanger) {
    if (!machine_has_networks(exchanger)) return;
    const Lot first = lot_of(passage_of(world, exchanger, PORT_INPUT, PORT_OUTPUT));
    const Lot second = lot_of(passage_of(world, exchanger, PORT_INPUT2, PORT_OUTPUT2));
    // Where one line feeds the other, the one that is fed must give its lot first.
    const bool first_feeds_second = first.way.to.atmosphere == second.way.from.atmosphere;
    pass(first_feeds_second ? &second : &first);
    pass(first_feeds_second ? &first : &second);
    if (first.moles < LEAST_LOT_MOLES || second.moles < LEAST_LOT_MOLES) return;
    transfer_heat_between(world, first.way.to, second.way.to, counterflow_heat_j(&first, &second), first.way.via);
}

static void check_networks(World *world, Thing *exchanger) {
    if (machine_is_sound_or_idles(world, exchanger)) idle_pool_slot(&world->things, exchanger->pool_slot);
}

// clang-format off
#define DIRECT_EXCHANGER(type_name, prefab_name, area)                                                                 \
    const ThingType type_name##_type = {                                                                               \
        DEVICE(#type_name, prefab_name), .traits = TRAIT(COOLER), .figures = &(const double){area},                    \
        .ports = {PIPE_PORT(INPUT, "input"), PIPE_PORT(INPUT2, "input2"), DATA_PORT}, .tick = exchange_directly}

DIRECT_EXCHANGER(small_heat_exchanger, "StructureSmallDirectHeatExchangeGastoGas", 1);
DIRECT_EXCHANGER(large_heat_exchanger, "StructureLargeDirectHeatExchangeGastoGas", 8);
DIRECT_EXCHANGER(super_large_heat_exchanger, "StructureSuperLargeDirectHeatExchangeGastoGas", 24);
// clang-format on

const ThingType counterflow_heat_exchanger_type = {
    DEVICE("counterflow_heat_exchanger", "StructurePassthroughHeatExchangerGasToGas"),
    .traits = TRAIT(COOLER),
    .ports = {INPUT_AND_OUTPUT_PORTS, PIPE_PORT(INPUT2, "input2"), PIPE_PORT(OUTPUT2, "output2"), DATA_PORT},
    .before_mixing = exchange_in_counterflow,
    .tick = check_networks,
};
