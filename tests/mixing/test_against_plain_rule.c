// The vector kernels, sleep, batching and the order of planes are all shortcuts. Here they are held against the
// rule as it is written: every cell, 27 groups, one turn at a time.
#include "common/mixing/turns.h"
#include "tests/support/scene.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

typedef struct {
    Coord at;
    Gas gas;
    double volume_l;
    uint32_t members[MAX_MEMBERS], count;
} PlainCell;

static double pressure_of(const PlainCell *cell) {
    const double heat_capacity = gas_heat_capacity(&cell->gas);
    return heat_capacity > 0 ? gas_total_moles(&cell->gas) * cell->gas.energy_j / heat_capacity / cell->volume_l : 0;
}

static void plain_turn(PlainCell *cells, const PlainCell *self) {
    const double fraction = 1.0 / (self->count < 2 ? 2 : self->count), own_kpa = pressure_of(self);
    Gas pool = {0};
    for (uint32_t j = 0; j < self->count; j++) {
        PlainCell *member = &cells[self->members[j]];
        if (j && !(own_kpa / pressure_of(member) <= 1.2000001)) continue;
        const Gas before = member->gas;
        gas_add_scaled(&pool, &before, fraction);
        gas_add_scaled(&member->gas, &before, -fraction);
    }
    double weights[MAX_MEMBERS] = {0}, total = 0;
    for (uint32_t j = 0; j < self->count; j++) {
        const PlainCell *member = &cells[self->members[j]];
        const double kpa = pressure_of(member), ratio = kpa == 0 ? 10 : fmin(fmax(pressure_of(self) / kpa, 0.1), 10);
        total += weights[j] = (!j || member->volume_l < CELL_VOLUME_L ? 1 : ratio) * member->volume_l;
    }
    for (uint32_t j = 0; j < self->count; j++) gas_add_scaled(&cells[self->members[j]].gas, &pool, weights[j] / total);
}

static int group_of(Coord at) { return 9 * ((at.x + 3001) % 3) + 3 * ((at.y + 3001) % 3) + (at.z + 3001) % 3; }

// Runs a world of sealed, dry rooms both ways.
static void assert_follows_the_rule(World *world, int ticks, double tolerance) {
    const uint32_t count = world->atmospheres.count;
    PlainCell *cells = allocate_zeroed(count, sizeof *cells);
    IdList groups[GROUP_COUNT] = {0};
    for (uint32_t id = 0; id < count; id++) {
        const Place place = world->cells[id].place;
        if (place == NO_ID) continue;
        PlainCell *cell = &cells[id];
        *cell =
            (PlainCell){place_coord(&world->grid, place), .volume_l = world->atmospheres.volumes[id].total_l, {id}, 1};
        atmosphere_read(&world->atmospheres, id, &cell->gas);
        FOR_EACH_BIT (face, open_faces(&world->grid, place))
            cell->members[cell->count++] = sampled_atmosphere(world, coord_step(cell->at, (Face)face));
        list_push(&groups[group_of(cell->at)], id);
    }
    for (int tick = 0; tick < ticks; tick++) {
        game_tick(world);
        for (int group = 0; group < GROUP_COUNT; group++)
            for (uint32_t i = 0; i < groups[group].count; i++) plain_turn(cells, &cells[groups[group].items[i]]);
        for (uint32_t id = 0; id < count; id++) {
            Gas *gas = &cells[id].gas;
            const double heat_capacity = gas_heat_capacity(gas);
            for (int species = 0; species < GAS_COUNT; species++)
                if (gas->moles[species] < TRACE_MOLES) gas->moles[species] = 0;
            if (heat_capacity > 0) gas->energy_j *= gas_heat_capacity(gas) / heat_capacity;
        }
    }
    for (uint32_t id = 0; id < count; id++) {
        if (!cells[id].count) continue;
        Gas gas;
        atmosphere_read(&world->atmospheres, id, &gas);
        bool agrees = fabs(gas.energy_j - cells[id].gas.energy_j) <= tolerance * gas.energy_j;
        for (int species = 0; species < GAS_COUNT; species++)
            agrees &= fabs(gas.moles[species] - cells[id].gas.moles[species]) <= tolerance * gas.moles[species];
        if (!agrees) ck_abort_msg("[%d, %d, %d] differs", cells[id].at.x, cells[id].at.y, cells[id].at.z);
    }
    for (int group = 0; group < GROUP_COUNT; group++) list_free(&groups[group]);
    free(cells);
}

static void scatter_gas(World *world, Random *random, int gases, bool small_cells) {
    for (uint32_t room = 0; room < world->rooms.count; room++) {
        for (uint32_t i = 0; i < world->rooms.items[room].count; i++) {
            GasSpec gas = {.kind = random_below(random, 9) ? GAS_BY_MOLES : GAS_VACUUM,
                           .temperature_k = 100 + 400 * random_unit(random)};
            for (int species = 0; species < gases; species++) gas.amounts[species] = 100 * random_unit(random);
            const double volume_l =
                small_cells && !random_below(random, 3) ? 10 + 7000 * random_unit(random) : CELL_VOLUME_L;
            build_cell(builder_of(world), place_coord(&world->grid, world->rooms.items[room].places[i]), volume_l, &gas,
                       NULL);
        }
    }
}

START_TEST(a_hall_taken_by_planes_follows_the_rule) {
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_room(world, "hall", AT(-11, -7, -8), AT(11, 6, 7), 0);
    scatter_gas(world, &(Random){1}, 4, false);
    scene_finish(world);
    assert_follows_the_rule(world, 4, 1e-10);
    world_destroy(world);
}
END_TEST

START_TEST(small_rooms_with_rock_and_every_gas_follow_the_rule) {
    World *world = scene_begin(ROLE_AUTHORITY, "mars");
    Random random = {2};
    for (int32_t i = 0; i < 60; i++) {
        const char name[] = {(char)('a' + i / 10), (char)('0' + i % 10), '\0'};
        scene_room(world, name, AT(5 * i - 99, 0, 0), AT(5 * i - 99 + i % 5, i % 3, i % 4), 0);
    }
    scatter_gas(world, &random, GAS_COUNT, true);
    scene_finish(world);
    assert_follows_the_rule(world, 12, 1e-10);
    world_destroy(world);
}
END_TEST

START_TEST(a_long_corridor_creeps_until_it_is_level_and_then_sleeps) {
    World *world = scene_begin(ROLE_AUTHORITY, "moon");
    scene_room(world, "corridor", AT(0, 0, 0), AT(39, 0, 0), 100);
    scene_finish(world);
    scene_inject(world, "cell/0/0/0", SPECIES_OXYGEN, 0.5);
    assert_follows_the_rule(world, 500, 1e-10);
    ck_assert_uint_eq(world->zones.awake.count, 1);
    assert_follows_the_rule(world, 5000, 1e-9);
    ck_assert_uint_eq(world->zones.awake.count, 0);
    world_destroy(world);
}
END_TEST

// The body at the widest width, in plain C, so that its logic is tested on processors that lack those instructions.
#pragma GCC diagnostic ignored "-Wpsabi"
#define WIDTH 8
#define KERNEL_ENTRY static
#define KERNEL static inline __attribute__((always_inline))
typedef double Vector __attribute__((vector_size(64)));
typedef int64_t Mask __attribute__((vector_size(64)));

KERNEL void load_totals(Line *lines, const LineOffset at[WIDTH], Vector *moles, Vector *heat_capacity, Vector *energy) {
    for (int i = 0; i < WIDTH; i++) {
        (*moles)[i] = line_at(lines, at[i])->lane[LANE_MOLES];
        (*heat_capacity)[i] = line_at(lines, at[i])->lane[LANE_HEAT_CAPACITY];
        (*energy)[i] = line_at(lines, at[i])->lane[LANE_ENERGY];
    }
}

KERNEL Vector lesser(Vector a, Vector b) { return (Vector)(((Mask)a & (a < b)) | ((Mask)b & ~(a < b))); }
KERNEL Vector greater(Vector a, Vector b) { return (Vector)(((Mask)a & (a > b)) | ((Mask)b & ~(a > b))); }

KERNEL unsigned bits_of(Mask truths) {
    unsigned bits = 0;
    for (int i = 0; i < WIDTH; i++) bits |= (unsigned)(truths[i] & 1) << i;
    return bits;
}

#include "common/mixing/turns_body.inc"

static World *run_station(uint64_t seed, const TurnKernel *kernel) {
    World *world = random_station(seed);
    Random random = {seed};
    world->kernel = kernel;
    for (int tick = 0; tick < 30; tick++) {
        random_command(world, &random);
        game_tick(world);
    }
    return world;
}

START_TEST(every_instruction_set_gives_the_same_bits) {
    const TurnKernel *kernels[MAX_TURN_KERNELS + 1];
    unsigned count = turn_kernels(kernels);
    kernels[count++] = &(TurnKernel){"eight lanes in plain C", take_turns, find_trace, find_bounds};
    for (uint64_t seed = 1; seed <= 8; seed++) {
        World *first = run_station(seed, kernels[0]);
        for (unsigned i = 1; i < count; i++) {
            World *other = run_station(seed, kernels[i]);
            ck_assert_uint_eq(first->atmospheres.count, other->atmospheres.count);
            ck_assert_msg(!memcmp((const char *)first->atmospheres.common, (const char *)other->atmospheres.common,
                                  first->atmospheres.count * sizeof(Line)),
                          "seed %lu: %s differs from %s", seed, kernels[i]->name, kernels[0]->name);
            world_destroy(other);
        }
        world_destroy(first);
    }
}
END_TEST

TEST_SUITE("mixing", a_hall_taken_by_planes_follows_the_rule, small_rooms_with_rock_and_every_gas_follow_the_rule,
           a_long_corridor_creeps_until_it_is_level_and_then_sleeps, every_instruction_set_gives_the_same_bits)
