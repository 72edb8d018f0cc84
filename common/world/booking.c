#include "common/world/booking.h"

#include "common/world/world.h"

#include <float.h>
#include <math.h>

enum { BLOCKS_PER_SUM = 64, TICKS_BETWEEN_AUDITS = 4096 };
#define MOST_ROUNDING_PER_TICK (8 * DBL_EPSILON)

const char *const cause_names[CAUSE_COUNT] = {
#define CAUSE_NAME(constant, name) name,
    CAUSES(CAUSE_NAME)
#undef CAUSE_NAME
};

static void note_largest(Books *books, SpeciesSet species_set, const Gas *gas, double factor) {
    FOR_EACH_BIT (species, species_set) {
        const double moles = fabs(gas->moles[species] * factor);
        if (moles > books->largest_moles) books->largest_moles = moles;
    }
    if (fabs(gas->energy_j * factor) > books->largest_energy_j) books->largest_energy_j = fabs(gas->energy_j * factor);
}

void flow_read(const FlowList *flows, const Flow *flow, Gas *gas) {
    *gas = (Gas){.energy_j = flow->energy_j};
    uint32_t amount = flow->first_amount;
    FOR_EACH_BIT (species, flow->species) gas->moles[species] = flows->amounts.items[amount++];
    assert(amount <= flows->amounts.count);
}

// A room's cells are injected into, burnt or cleaned one after another, and one flow serves them all.
static Flow *flow_to_extend(FlowList *flows, Holder from, Holder to, Via via, SpeciesSet species_set) {
    if (!flows->count) return NULL;
    Flow *last = &flows->items[flows->count - 1];
    const bool same_way =
        last->from == from && last->to == to && last->via.index == via.index && last->via.serial == via.serial;
    return same_way && last->species == species_set ? last : NULL;
}

static inline __attribute__((always_inline)) void add_flow(FlowList *flows, Holder from, Holder to, Via via,
                                                           SpeciesSet species_set, const Gas *gas, double factor) {
    // A change of phase is mole for mole, and the rounding of a sum must not make it look like a leak.
    const double moles = to == holder_of_cause(CAUSE_PHASE) ? 0 : gas_moles_of(gas, species_set) * factor;
    Flow *last = flow_to_extend(flows, from, to, via, species_set);
    if (!last) {
        flows_push(flows, (Flow){from, to, via, moles, gas->energy_j * factor, species_set, 0});
        FOR_EACH_BIT (species, species_set) flows_push_amount(flows, gas->moles[species] * factor);
        return;
    }
    last->moles += moles;
    last->energy_j += gas->energy_j * factor;
    double *amount = flows->amounts.items + last->first_amount;
    FOR_EACH_BIT (species, species_set) {
        *amount += gas->moles[species] * factor;
        amount++;
    }
}

void book_gas(Books *books, Holder from, Holder to, Via via, SpeciesSet species_set, const Gas *gas, double factor) {
    if (from == to) return;
    // Most flows are of heat alone, which gets a copy of its own with the loops folded away.
    if (species_set)
        add_flow(&books->flows, from, to, via, species_set, gas, factor);
    else
        add_flow(&books->flows, from, to, via, 0, gas, factor);
}

void flows_add_uncommon_move(FlowList *flows, const Atmospheres *atmospheres, Flow flow, const Moved *moved) {
    const Liquids *liquids = &moved->amounts.liquids;
    if (moved->parts & ATMOSPHERE_RARE) flow.species = atmospheres->known_gases;
    if (moved->parts & ATMOSPHERE_WET) {
        flow.energy_j += liquids->energy_j;
        for (int i = 0; i < LIQUID_COUNT; i++) flow.species |= (SpeciesSet)(liquids->moles[i] != 0) << (GAS_COUNT + i);
    }
    flows_push(flows, flow);
    FOR_EACH_BIT (gas, flow.species & ALL_GASES)
        flows_push_amount(flows, tally_gas_moles(&moved->amounts, atmospheres, (Species)gas));
    FOR_EACH_BIT (liquid, flow.species & ALL_LIQUIDS) flows_push_amount(flows, liquids->moles[liquid - GAS_COUNT]);
}

void book_outside(Books *books, Holder from, Holder outside, Via via, SpeciesSet species_set, const Gas *gas,
                  double factor) {
    FOR_EACH_BIT (species, species_set) books->this_tick.moles[species] += gas->moles[species] * factor;
    books->this_tick.energy_j += gas->energy_j * factor;
    books->any_this_tick = true;
    if (outside == HOLDER_INJECTED) note_largest(books, species_set, gas, factor);
    book_gas(books, from, outside, via, species_set, gas, factor);
}

static void flows_clear(FlowList *flows) {
    flows->count = 0;
    flows->amounts.count = 0;
}

FlowList *books_lend_flows(Books *books, uint32_t list_count) {
    while (books->lent.count < list_count) list_push(&books->lent, (FlowList){0});
    return books->lent.items;
}

void books_collect_flows(Books *books, uint32_t list_count) {
    for (FlowList *lent = books->lent.items; lent < books->lent.items + list_count; lent++) {
        for (const Flow *flow = lent->items; flow < lent->items + lent->count; flow++) {
            flows_push(&books->flows, *flow);
            const double *amounts = lent->amounts.items + flow->first_amount;
            for (int i = 0; i < __builtin_popcount(flow->species); i++) flows_push_amount(&books->flows, amounts[i]);
        }
        flows_clear(lent);
    }
}

// Compensated, because a long run adds millions of small amounts to one large total.
static void add_exactly(double *total, double *rounding, double added) {
    const double sum = *total + added;
    *rounding += fabs(*total) >= fabs(added) ? (*total - sum) + added : (added - sum) + *total;
    *total = sum;
}

void books_close_tick(Books *books) {
    const FlowList spare = books->last_tick_flows;
    books->last_tick_flows = books->flows;
    books->flows = spare;
    flows_clear(&books->flows);
    books->has_commands = false;
    if (!books->any_this_tick) return;
    for (int species = 0; species < SPECIES_COUNT; species++)
        if (books->this_tick.moles[species] != 0)
            add_exactly(&books->booked.moles[species], &books->booked_rounding.moles[species],
                        books->this_tick.moles[species]);
    add_exactly(&books->booked.energy_j, &books->booked_rounding.energy_j, books->this_tick.energy_j);
    note_largest(books, ALL_SPECIES, &books->booked, 1);
    books->this_tick = (Gas){0};
    books->any_this_tick = false;
}

static void sum_blocks(const World *world, uint32_t first, Gas *sum) {
    Tally tally = {0};
    for (uint32_t index = first; index < first + BLOCKS_PER_SUM && index < world->grid.blocks.count; index++) {
        const Block *block = world->grid.blocks.items[index];
        FOR_EACH_BIT (slot, block->present) tally_add(&tally, &world->atmospheres, block->atmospheres[slot], 1);
    }
    tally_read(&tally, &world->atmospheres, sum);
}

static Gas sum_stored(World *world) {
    Books *books = &world->books;
    while (books->stored_by_blocks.count * BLOCKS_PER_SUM < world->grid.blocks.count)
        list_push(&books->stored_by_blocks, (BlockSum){0});
    const IdList changed = world_take_changes(world, READER_LEDGER, CHANGED_GAS);
    for (uint32_t i = 0; i < changed.count; i++)
        books->stored_by_blocks.items[changed.items[i] / BLOCKS_PER_SUM].is_current = false;
    Tally tally = {0};
    for (uint32_t i = 0; i < world->pipes.count; i++)
        tally_add(&tally, &world->atmospheres, world->pipes.items[i].atmosphere, 1);
    FOR_EACH_LISTED (thing, &world->things, &world->things.with_atmosphere)
        tally_add(&tally, &world->atmospheres, thing->atmosphere, 1);
    Gas stored;
    tally_read(&tally, &world->atmospheres, &stored);
    for (uint32_t i = 0; i < world->zones.warmed.count; i++)
        stored.energy_j += world->zones.sealed.items[world->zones.warmed.items[i]].waiting_heat_j;
    for (uint32_t i = 0; i < books->stored_by_blocks.count; i++) {
        BlockSum *sum = &books->stored_by_blocks.items[i];
        if (!sum->is_current) sum_blocks(world, i * BLOCKS_PER_SUM, &sum->stored);
        sum->is_current = true;
        gas_add_scaled(&stored, &sum->stored, 1);
    }
    note_largest(books, ALL_SPECIES, &stored, 1);
    return stored;
}

void books_open(World *world) {
    Books *books = &world->books;
    books->this_tick = (Gas){0};
    flows_clear(&books->flows);
    books->opening = sum_stored(world);
}

static Gas imbalance_of(const Books *books, const Gas *stored) {
    Gas imbalance = *stored;
    gas_add_scaled(&imbalance, &books->opening, -1);
    gas_add_scaled(&imbalance, &books->booked, 1);
    gas_add_scaled(&imbalance, &books->booked_rounding, 1);
    gas_add_scaled(&imbalance, &books->this_tick, 1);
    return imbalance;
}

static void audit_amount(double stored, double imbalance, double *audited, double *rounding) {
    const double drift = imbalance - *audited;
    if (fabs(drift) <= TICKS_BETWEEN_AUDITS * MOST_ROUNDING_PER_TICK * stored)
        *rounding -= drift;
    else
        *audited = imbalance;
}

void books_audit(World *world) {
    if ((world->tick + 1) % TICKS_BETWEEN_AUDITS) return;
    Books *books = &world->books;
    const Gas stored = sum_stored(world);
    const Gas imbalance = imbalance_of(books, &stored);
    for (int species = 0; species < SPECIES_COUNT; species++)
        audit_amount(stored.moles[species], imbalance.moles[species], &books->audited.moles[species],
                     &books->booked_rounding.moles[species]);
    audit_amount(stored.energy_j, imbalance.energy_j, &books->audited.energy_j, &books->booked_rounding.energy_j);
}

double world_ledger_error(World *world) {
    const Books *books = &world->books;
    const Gas stored = sum_stored(world);
    const Gas imbalance = imbalance_of(books, &stored);
    double worst = books->largest_energy_j > 0 ? fabs(imbalance.energy_j) / books->largest_energy_j : 0;
    for (int species = 0; books->largest_moles > 0 && species < SPECIES_COUNT; species++) {
        const double share = fabs(imbalance.moles[species]) / books->largest_moles;
        if (share > worst || isnan(share)) worst = share;
    }
    return worst;
}

static void flows_free(FlowList *flows) {
    list_free(&flows->amounts);
    list_free(flows);
}

void books_free(Books *books) {
    list_free(&books->stored_by_blocks);
    flows_free(&books->flows);
    flows_free(&books->last_tick_flows);
    for (uint32_t i = 0; i < books->lent.count; i++) flows_free(&books->lent.items[i]);
    list_free(&books->lent);
}
