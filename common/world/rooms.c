// Reading a named room: the sum of the samples of its cells that can contain atmosphere.
#include "common/world/rooms.h"

#include "common/base/maths.h"
#include "common/world/waiting_heat.h"

static void sum_room(const World *world, Room *room, Sample *sample) {
    const Atmospheres *atmospheres = &world->atmospheres;
    Tally tally = {0};
    double pressure_times_volume = 0, volume_l = 0, gas_volume_l = 0, liquid_l = 0;
    double waiting_heat_j = 0;
    sample->ice_moles = 0;
    sample->is_alight = false;
    room->reads_planet = false;
    for (uint32_t i = 0; i < room->count; i++) {
        const Place place = room->places[i];
        const Block *block = place_block(&world->grid, place);
        AtmosphereId id = block->atmospheres[place_slot(place)];
        double factor = 1;
        if (block->icy & place_bit(place)) sample->ice_moles += ice_moles_at(world, place);
        if (!(block->present & block_clear_cells(block) & place_bit(place))) {
            if (!place_can_contain_atmos(&world->grid, place)) continue;
            id = sampled_at_place(world, place, block_coord(block, place_slot(place)).y, &factor);
            room->reads_planet |= id == world->planet_atmosphere;
        }
        const double *lane = atmospheres->common[id].lane;
        tally_add(&tally, atmospheres, id, factor);
        if (lane[LANE_HEAT_CAPACITY] > 0)
            pressure_times_volume += lane[LANE_MOLES] * (lane[LANE_ENERGY] / lane[LANE_HEAT_CAPACITY]) * factor;
        volume_l += atmospheres->volumes[id].total_l * factor;
        gas_volume_l += atmospheres->volumes[id].gas_l * factor;
        if (atmospheres->traits[id] & ATMOSPHERE_WET) liquid_l += atmosphere_liquid_l(atmospheres, id);
        if (atmospheres->traits[id] & ATMOSPHERE_BURNING) sample->is_alight = true;
        if (atmospheres->traits[id] & ATMOSPHERE_HEAT_WAITS) waiting_heat_j += waiting_heat_at(world, id);
    }
    tally_read(&tally, atmospheres, &sample->gas);
    if (waiting_heat_j != 0 && sample->gas.energy_j > 0) {
        const double warmed_j = maths_max(0, sample->gas.energy_j + waiting_heat_j);
        pressure_times_volume *= warmed_j / sample->gas.energy_j;
        sample->gas.energy_j = warmed_j;
    }
    const double heat_capacity = gas_heat_capacity(&sample->gas);
    sample->pressure_kpa = gas_volume_l > 0 ? pressure_times_volume * GAS_CONSTANT / gas_volume_l : 0;
    sample->temperature_k = heat_capacity > 0 ? sample->gas.energy_j / heat_capacity : 0;
    sample->total_moles = gas_total_moles(&sample->gas);
    sample->volume_l = volume_l;
    sample->gas_volume_l = gas_volume_l;
    sample->liquid_l = liquid_l;
}

const Sample *room_sample(World *world, uint32_t index) {
    const IdList changed = world_take_changes(world, READER_ROOMS, CHANGED_ROOM);
    for (uint32_t i = 0; i < changed.count; i++) world->rooms.items[changed.items[i]].sample_is_current = false;
    Room *room = &world->rooms.items[index];
    if (!room->sample) room->sample = allocate_zeroed(1, sizeof *room->sample);
    if (!room->sample_is_current) sum_room(world, room, room->sample);
    room->sample_is_current = true;
    return room->sample;
}
