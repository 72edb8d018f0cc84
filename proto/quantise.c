#include "proto/quantise.h"

#include <math.h>
#include <string.h>

// A scaled code is a small floating-point number: even steps up to SCALED_KNEE, then SCALED_BITS bits of mantissa.
enum { SCALED_BITS = 13, SCALED_KNEE = 16, SCALED_STEPS = 512, DOUBLE_MANTISSA_BITS = 52, KNEE_EXPONENT = 1023 + 4 };
enum { TEMPERATURE_STEPS = 64, SHARE_STEPS = 1024, WET_STEPS = 65536, VOLUME_STEPS = 1024 };
#define LARGEST_SCALED 0x1p100

// Written so that NaN becomes 0.
static int32_t nearest_code(double value) {
    const double raised = value + 0.5;
    return raised >= 1 ? (raised < MAX_CODE ? (int32_t)raised : MAX_CODE) : 0;
}

static int32_t scaled_code(double value) {
    if (!(value >= SCALED_KNEE)) return nearest_code(value * SCALED_STEPS);
    if (value > LARGEST_SCALED) value = LARGEST_SCALED;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const unsigned dropped = DOUBLE_MANTISSA_BITS - SCALED_BITS;
    return (int32_t)((bits + (1ULL << (dropped - 1))) >> dropped) - ((KNEE_EXPONENT - 1) << SCALED_BITS);
}

static double scaled_value(int32_t code) {
    const int32_t one = 1 << SCALED_BITS;
    if (code < one) return (double)code / SCALED_STEPS;
    return fmin(ldexp(one + code % one, code / one - 1) / SCALED_STEPS, LARGEST_SCALED);
}

// Rounds the running total rather than each share, so that the codes add up to exactly one.
static void quantise_liquids(const Atmospheres *store, AtmosphereId id, uint64_t slot, CellRows *rows) {
    const double *moles = store->liquids[id].moles;
    double total = 0, running = 0;
    for (int liquid = 0; liquid < LIQUID_COUNT; liquid++) total += moles[liquid];
    rows->codes[CHANNEL_LIQUID][slot] = scaled_code(atmosphere_liquid_l(store, id));
    rows->codes[CHANNEL_WET][slot] = nearest_code(total / (total + atmosphere_gas_moles(store, id)) * WET_STEPS);
    for (int32_t liquid = 0, before = 0; liquid < LIQUID_COUNT; liquid++) {
        running += moles[liquid];
        const int32_t reached = nearest_code(running / total * SHARE_STEPS);
        rows->codes[CHANNEL_SHARES + GAS_COUNT + liquid][slot] = reached - before;
        before = reached;
    }
}

static bool row_is_empty(const int32_t row[BLOCK_CELLS]) {
    int32_t any = 0;
    for (int slot = 0; slot < BLOCK_CELLS; slot++) any |= row[slot];
    return !any;
}

static void open_rows(CellRows *rows, uint32_t channels) {
    FOR_EACH_BIT (channel, channels & ~rows->channels) memset(rows->codes[channel], 0, sizeof rows->codes[channel]);
    rows->channels |= channels;
}

void quantise_cells(const World *world, const Block *block, CellRows *rows) {
    const Atmospheres *store = &world->atmospheres;
    rows->present = block->present;
    rows->channels = 0;
    open_rows(rows, 1U << CHANNEL_PRESSURE | 1U << CHANNEL_TEMPERATURE | store->known_gases << CHANNEL_SHARES);
    // A crew module's gas stands for its cell's, as it does in sampling.
    AtmosphereId atmospheres[BLOCK_CELLS];
    memcpy(atmospheres, block->atmospheres, sizeof atmospheres);
    FOR_EACH_BIT(slot, block->airtight[SEAT_CENTRE]) {
        if ((block->structures[SEAT_CENTRE][slot] & STRUCTURE_KIND_MASK) != THING_CREW_MODULE) continue;
        atmospheres[slot] = sampled_atmosphere(world, block_coord(block, slot));
        rows->present |= 1ULL << slot;
    }
    FOR_EACH_BIT(slot, rows->present) {
        const AtmosphereId id = atmospheres[slot];
        if (store->traits[id] & ATMOSPHERE_WET) {
            open_rows(rows, 1U << CHANNEL_LIQUID | 1U << CHANNEL_WET | ~ALL_GASES << CHANNEL_SHARES);
            quantise_liquids(store, id, slot, rows);
        }
        rows->codes[CHANNEL_PRESSURE][slot] = scaled_code(atmosphere_pressure_kpa(store, id));
        rows->codes[CHANNEL_TEMPERATURE][slot] = nearest_code(atmosphere_temperature_k(store, id) * TEMPERATURE_STEPS);
        const double total = atmosphere_gas_moles(store, id);
        if (!(total > 0)) continue;
        const double steps_per_mol = SHARE_STEPS / total;
        double running = 0;
        int32_t before = 0;
        FOR_EACH_BIT (gas, store->known_gases) {
            running += atmosphere_moles(store, id, (Species)gas);
            const int32_t reached = nearest_code(running * steps_per_mol);
            if (reached <= before) continue;
            rows->codes[CHANNEL_SHARES + gas][slot] = reached - before;
            before = reached;
        }
    }
    FOR_EACH_BIT (channel, rows->channels) {
        if (row_is_empty(rows->codes[channel])) rows->channels &= ~(1U << channel);
    }
}

void quantise_geometry(const Block *block, GeometryRows *rows) {
    memset(rows, 0, sizeof *rows);
    int32_t *flags = rows->columns[COLUMN_FLAGS];
    FOR_EACH_BIT (slot, block->solid) flags[slot] |= FLAG_SOLID;
    FOR_EACH_BIT (slot, block->indoors) flags[slot] |= FLAG_INDOORS;
    FOR_EACH_BIT (slot, block->in_room) rows->columns[COLUMN_ROOM][slot] = (int32_t)block->rooms[slot] + 1;
    for (int slot = 0; block->volumes_l && slot < BLOCK_CELLS; slot++)
        rows->columns[COLUMN_VOLUME][slot] = nearest_code((CELL_VOLUME_L - block->volumes_l[slot]) * VOLUME_STEPS);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        FOR_EACH_BIT (slot, block->airtight[seat]) flags[slot] |= FLAG_AIRTIGHT << seat;
        FOR_EACH_BIT (slot, block->occupied[seat]) {
            rows->columns[COLUMN_STRUCTURES + seat][slot] = block->structures[seat][slot] & ~STRUCTURE_ROOM_WALL;
        }
    }
}

void published_cell(const int32_t codes[CHANNEL_COUNT], PublishedCell *cell) {
    cell->pressure_kpa = scaled_value(codes[CHANNEL_PRESSURE]);
    cell->temperature_k = (double)codes[CHANNEL_TEMPERATURE] / TEMPERATURE_STEPS;
    cell->liquid_l = scaled_value(codes[CHANNEL_LIQUID]);
    cell->wet = (double)codes[CHANNEL_WET] / WET_STEPS;
    for (int species = 0; species < SPECIES_COUNT; species++)
        cell->shares[species] = (double)codes[CHANNEL_SHARES + species] / SHARE_STEPS;
}

double published_volume_l(int32_t code) {
    return fmin(fmax(CELL_VOLUME_L - (double)code / VOLUME_STEPS, MIN_CELL_VOLUME_L), CELL_VOLUME_L);
}

// Readings are rounded so that noise in their last bits is no change; in decimal, because people read them.
double published_value(Field field, double value) {
    if (value == 0) return 0;
    const Reading reading = field_table[field].reading;
    if (reading == READING_NONE || !(fabs(value) < 0x1p53)) return value;
    double scale = reading == READING_TEMPERATURE ? 1e3 : 1e12;
    while (reading != READING_TEMPERATURE && scale > 1 && fabs(value) * scale >= 1e7) scale /= 10;
    return rint(value * scale) / scale + 0.0; // adding 0 turns -0 into 0
}
