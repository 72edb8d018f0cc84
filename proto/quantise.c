// Pressures and litres are scaled codes, temperatures are in even steps, and each species is a share of its cell.
// docs/protocol.md gives the steps. The loops run over all 64 slots with no branches, so that they become vector code.
#include "proto/quantise.h"

#include "common/devices/catalogue.h"
#include "proto/widest.h"

#include <math.h>
#include <string.h>

// A scaled code is a small floating-point number: even steps up to SCALED_KNEE, then SCALED_BITS bits of mantissa.
enum { SCALED_BITS = 13, SCALED_KNEE = 16, SCALED_STEPS = 512, DOUBLE_MANTISSA_BITS = 52, KNEE_EXPONENT = 1023 + 4 };
enum { TEMPERATURE_STEPS = 64, SHARE_STEPS = 1024, WET_STEPS = 65536, VOLUME_STEPS = 1024 };
#define LARGEST_SCALED 0x1p100

// Without branches, so that loops over a block become vector code. NaN becomes 0.
static inline int32_t nearest_code(double value) {
    const double raised = value + 0.5, above_zero = raised > 0 ? raised : 0;
    return (int32_t)(above_zero < MAX_CODE ? above_zero : MAX_CODE);
}

// A running total of shares never falls, and never passes one.
static inline int32_t share_code(double steps, int32_t before) {
    const int32_t code = nearest_code(steps), risen = code > before ? code : before;
    return risen < SHARE_STEPS ? risen : SHARE_STEPS;
}

static inline int32_t scaled_code(double value) {
    const double bounded = value < LARGEST_SCALED ? value : LARGEST_SCALED;
    uint64_t bits;
    memcpy(&bits, &bounded, sizeof bits);
    const unsigned dropped = DOUBLE_MANTISSA_BITS - SCALED_BITS;
    const int32_t floating =
        (int32_t)((bits + (1ULL << (dropped - 1))) >> dropped) - ((KNEE_EXPONENT - 1) << SCALED_BITS);
    const int32_t even = nearest_code(value * SCALED_STEPS);
    return even < SCALED_KNEE * SCALED_STEPS ? even : floating;
}

static double scaled_value(int32_t code) {
    const int32_t one = 1 << SCALED_BITS;
    if (code < one) return (double)code / SCALED_STEPS;
    return fmin(ldexp(one + code % one, code / one - 1) / SCALED_STEPS, LARGEST_SCALED);
}

static void quantise_liquids(const Atmospheres *atmospheres, AtmosphereId id, uint64_t slot, CellRows *rows) {
    const double *moles = atmospheres->liquids[id].moles;
    double total = 0, running = 0;
    for (int liquid = 0; liquid < LIQUID_COUNT; liquid++) total += moles[liquid];
    rows->codes[CHANNEL_TEMPERATURE][slot] =
        nearest_code(atmosphere_temperature_k(atmospheres, id) * TEMPERATURE_STEPS);
    rows->codes[CHANNEL_LIQUID][slot] = scaled_code(atmosphere_liquid_l(atmospheres, id));
    rows->codes[CHANNEL_WET][slot] = nearest_code(total / (total + atmosphere_gas_moles(atmospheres, id)) * WET_STEPS);
    for (int32_t liquid = 0, before = 0; liquid < LIQUID_COUNT; liquid++) {
        running += moles[liquid];
        const int32_t reached = share_code(running / total * SHARE_STEPS, before);
        rows->codes[CHANNEL_SHARES + GAS_COUNT + liquid][slot] = reached - before;
        before = reached;
    }
}

static bool row_is_empty(const int32_t row[BLOCK_CELLS]) {
    int32_t any = 0;
    for (int slot = 0; slot < BLOCK_CELLS; slot++) any |= row[slot];
    return !any;
}

// A block's gases, a row for each quantity. Cells that are not present hold nothing.
typedef struct {
    double totals[FIRST_GAS_LANE][BLOCK_CELLS], volume_l[BLOCK_CELLS];
    const double *lanes[BLOCK_CELLS];
    AtmosphereId ids[BLOCK_CELLS];
    uint64_t present, wet;
} GasRows;

static void gather_gases(const World *world, const Block *block, GasRows *gases) {
    static const Line nothing;
    const Atmospheres *atmospheres = &world->atmospheres;
    gases->present = block->present;
    gases->wet = 0;
    memcpy(gases->ids, block->atmospheres, sizeof gases->ids);
    // A crew module's gas stands for its cell's, as it does in sampling.
    FOR_EACH_BIT (slot, block->airtight[MOUNT_CENTRE]) {
        if (!(block->structures[MOUNT_CENTRE][slot] & STRUCTURE_IS_CABIN)) continue;
        gases->ids[slot] = sampled_atmosphere(world, block_coord(block, slot));
        gases->present |= 1ULL << slot;
    }
    for (int slot = 0; slot < BLOCK_CELLS; slot++) {
        const AtmosphereId id = gases->ids[slot];
        gases->lanes[slot] = id == NO_ID ? nothing.lane : atmospheres->common[id].lane;
        __builtin_prefetch(gases->lanes[slot]);
        gases->volume_l[slot] = id == NO_ID ? CELL_VOLUME_L : atmospheres->volumes[id].gas_l;
        gases->wet |= (uint64_t)(id != NO_ID && atmospheres->traits[id] & ATMOSPHERE_WET) << slot;
    }
    for (int slot = 0; slot < BLOCK_CELLS; slot++)
        for (int lane = 0; lane < FIRST_GAS_LANE; lane++) gases->totals[lane][slot] = gases->lanes[slot][lane];
}

static void quantise_totals(const GasRows *restrict gases, CellRows *restrict rows) {
    for (int slot = 0; slot < BLOCK_CELLS; slot++) {
        const double heat_capacity = gases->totals[LANE_HEAT_CAPACITY][slot];
        const double kelvin = gases->totals[LANE_ENERGY][slot] / (heat_capacity > 0 ? heat_capacity : INFINITY);
        rows->codes[CHANNEL_TEMPERATURE][slot] = nearest_code(kelvin * TEMPERATURE_STEPS);
        rows->codes[CHANNEL_PRESSURE][slot] =
            scaled_code(gases->totals[LANE_MOLES][slot] * GAS_CONSTANT * kelvin / gases->volume_l[slot]);
    }
}

// Rounds the running total rather than each share, so that the codes add up to exactly one.
static void quantise_shares(const Atmospheres *atmospheres, const GasRows *restrict gases, CellRows *restrict rows) {
    double moles[BLOCK_CELLS], running[BLOCK_CELLS] = {0}, steps_per_mol[BLOCK_CELLS];
    int32_t before[BLOCK_CELLS] = {0};
    for (int slot = 0; slot < BLOCK_CELLS; slot++) steps_per_mol[slot] = SHARE_STEPS / gases->totals[LANE_MOLES][slot];
    FOR_EACH_BIT (gas, atmospheres->known_gases) {
        const unsigned lane = atmospheres->lane_of[gas];
        if (lane < LINE_LANES) {
            for (int slot = 0; slot < BLOCK_CELLS; slot++) moles[slot] = gases->lanes[slot][lane];
        } else {
            memset(moles, 0, sizeof moles);
            FOR_EACH_BIT (slot, gases->present)
                moles[slot] = atmosphere_moles(atmospheres, gases->ids[slot], (Species)gas);
        }
        for (int slot = 0; slot < BLOCK_CELLS; slot++) {
            running[slot] += moles[slot];
            const int32_t reached = share_code(running[slot] * steps_per_mol[slot], before[slot]);
            rows->codes[CHANNEL_SHARES + gas][slot] = reached - before[slot];
            before[slot] = reached;
        }
    }
}

WIDEST_VECTORS(quantise_cells, (const World *world, const Block *block, CellRows *rows), (world, block, rows)) {
    const Atmospheres *atmospheres = &world->atmospheres;
    GasRows gases;
    gather_gases(world, block, &gases);
    quantise_totals(&gases, rows);
    quantise_shares(atmospheres, &gases, rows);
    const uint32_t of_liquids = gases.wet ? 1U << CHANNEL_LIQUID | 1U << CHANNEL_WET | ~ALL_GASES << CHANNEL_SHARES : 0;
    FOR_EACH_BIT (channel, of_liquids) memset(rows->codes[channel], 0, sizeof rows->codes[channel]);
    FOR_EACH_BIT (slot, gases.wet) quantise_liquids(atmospheres, gases.ids[slot], slot, rows);
    rows->present = gases.present;
    rows->channels =
        1U << CHANNEL_PRESSURE | 1U << CHANNEL_TEMPERATURE | atmospheres->known_gases << CHANNEL_SHARES | of_liquids;
    FOR_EACH_BIT (channel, rows->channels) {
        if (row_is_empty(rows->codes[channel])) rows->channels &= ~(1U << channel);
    }
}

// The bits of a structure's code in a frame.
enum { CODE_SHORT_KINDS = 16, CODE_STATE_SHIFT = 4, CODE_IS_THING = 64, CODE_LONG_KIND_SHIFT = 7 };

// The first type that a client could take for this one without drawing anything wrong.
static ThingKind first_alike(TypeTable types, const ThingType *type) {
    const TraitSet looks = TRAIT(DOOR) | TRAIT(CABIN) | TRAIT(TRANSPARENT);
    for (ThingKind kind = THING_NONE + 1; kind < CODE_SHORT_KINDS; kind++)
        if (types.rows[kind]->stands == type->stands && !((types.rows[kind]->traits ^ type->traits) & looks))
            return kind;
    return type->stands == STANDS_ON_FACE ? THING_WALL : THING_FRAME;
}

static int32_t structure_code(TypeTable types, Structure structure) {
    const ThingKind kind = structure_kind(structure);
    const int32_t state = (structure_build_state(structure) - LEAST_BUILD_STATE) << CODE_STATE_SHIFT;
    const int32_t common = state | (structure & STRUCTURE_IS_THING ? CODE_IS_THING : 0);
    if (kind < CODE_SHORT_KINDS) return common | (int32_t)kind;
    return common | (int32_t)(first_alike(types, types.rows[kind]) | kind << CODE_LONG_KIND_SHIFT);
}

// The server may know more types than this client, so the one that looks alike serves.
Structure published_structure(TypeTable types, int32_t code) {
    const ThingKind kind = (ThingKind)((uint32_t)code % CODE_SHORT_KINDS);
    const int build_state = (code >> CODE_STATE_SHIFT & 3) + LEAST_BUILD_STATE;
    return kind ? structure_pack(types, kind, build_state, code & CODE_IS_THING) : 0;
}

void quantise_geometry(TypeTable types, const Block *block, GeometryRows *rows) {
    memset(rows, 0, sizeof *rows);
    int32_t *flags = rows->columns[COLUMN_FLAGS];
    FOR_EACH_BIT (slot, block->solid) flags[slot] |= FLAG_SOLID;
    FOR_EACH_BIT (slot, block->indoors) flags[slot] |= FLAG_INDOORS;
    FOR_EACH_BIT (slot, block->in_room) rows->columns[COLUMN_ROOM][slot] = (int32_t)block->rooms[slot] + 1;
    for (int slot = 0; block->volumes_l && slot < BLOCK_CELLS; slot++)
        rows->columns[COLUMN_VOLUME][slot] = nearest_code((CELL_VOLUME_L - block->volumes_l[slot]) * VOLUME_STEPS);
    for (int mount = 0; mount < MOUNT_COUNT; mount++) {
        FOR_EACH_BIT (slot, block->airtight[mount]) flags[slot] |= FLAG_AIRTIGHT << mount;
        FOR_EACH_BIT (slot, block->occupied[mount]) {
            rows->columns[COLUMN_STRUCTURES + mount][slot] = structure_code(types, block->structures[mount][slot]);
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
