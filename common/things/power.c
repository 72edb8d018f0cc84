// Ordinary devices are never visited to learn their draw: each keeps its part of its network's `load` up to date, and
// they are walked only when the network's Powered flips. Feeders and bridges are few, and are asked afresh.
//
// Step 6 settles only the networks that are *due*, in order of index. That gives the same result as settling them all
// because whatever could change a network's settling marks it, including the energy that a settling has just moved.
#include "common/things/power.h"

#include "common/base/maths.h"
#include "common/things/power_notices.h"
#include "common/things/power_rings.h"
#include "common/things/structure.h"
#include "common/things/write_notices.h"
#include "common/world/names.h"

#include <math.h>

#define LOAD_PER_W 1e7

// A ring of power controls never stops raising its own potential, so loading gives up after this many passes.
enum { MAX_LOADING_PASSES = 64, CABLES_PER_WORD = 64 };

void cable_network_add(World *world, const char *name, double supply_w) {
    CableNetwork cable = {.name = copy_string(name), .supply_w = supply_w};
    for (size_t i = 0; i < COUNT_OF(cable.channels); i++) cable.channels[i] = NAN;
    list_push(&world->cables, cable);
    name_add(world, NAMED_CABLE, world->cables.count - 1);
}

void cable_networks_free(World *world) {
    for (uint32_t i = 0; i < world->cables.count; i++) {
        CableNetwork *cable = &world->cables.items[i];
        free(cable->name);
        list_free(&cable->consumers.refs);
        list_free(&cable->feeders.refs);
        list_free(&cable->bridges.refs);
        list_free(&cable->devices.refs);
    }
    list_free(&world->cables);
    list_free(&world->power.unsettled);
    list_free(&world->power.due);
    list_free(&world->power.ring_marks);
    list_free(&world->power.ring_path);
}

static void mark_due(World *world, uint32_t cable) {
    if (cable == NO_ID) return;
    PowerWork *work = &world->power;
    while (work->due.count <= cable / CABLES_PER_WORD) list_push(&work->due, 0);
    uint64_t *word = &work->due.items[cable / CABLES_PER_WORD];
    const uint64_t bit = 1ULL << cable % CABLES_PER_WORD;
    work->due_count += !(*word & bit);
    *word |= bit;
}

// The first network that is due from `first` on, which is then due no more. NO_ID if there is none.
static uint32_t take_due(PowerWork *work, uint32_t first) {
    uint64_t wanted = UINT64_MAX << first % CABLES_PER_WORD;
    for (uint32_t word = first / CABLES_PER_WORD; work->due_count && word < work->due.count; word++) {
        const uint64_t found = work->due.items[word] & wanted;
        wanted = UINT64_MAX;
        if (!found) continue;
        const unsigned bit = (unsigned)__builtin_ctzll(found);
        work->due.items[word] &= ~(1ULL << bit);
        work->due_count--;
        return word * CABLES_PER_WORD + bit;
    }
    return NO_ID;
}

static void unsettle(World *world, uint32_t cable) {
    if (!world->cables.items[cable].unsettled) list_push(&world->power.unsettled, cable);
    world->cables.items[cable].unsettled = true;
    mark_due(world, cable);
}

// Ordinary devices

static bool is_cut_off(const World *world, const Thing *thing) {
    return world->off_cuts_power && type_draws_power(thing->type) && !thing->on;
}

static int64_t load_of(const World *world, const Thing *thing) {
    const ThingType *type = thing->type;
    if (!type_draws_power(type) || type->bridge || is_cut_off(world, thing)) return 0;
    return type->draws_while_off || (thing->on && thing_is_finished(thing)) ? llrint(thing->draw_w * LOAD_PER_W) : 0;
}

static double demand_of(const CableNetwork *cable) { return (double)cable->load / LOAD_PER_W + cable->bridged_w; }
static bool is_short(const CableNetwork *cable) { return cable_potential_w(cable) <= demand_of(cable); }

static void set_load(World *world, Thing *thing, int64_t load) {
    const uint32_t index = thing_power_cable(thing);
    if (index == NO_ID || load == thing->load) return;
    CableNetwork *cable = &world->cables.items[index];
    const bool was_short = is_short(cable);
    cable->load += load - thing->load;
    if (was_short != is_short(cable)) cable->overloaded_by = was_short ? (WriteOrigin){0} : current_origin(world);
    thing->load = load;
    unsettle(world, index);
}

static bool is_due_power(const World *world, const Thing *thing) {
    const uint32_t cable = thing_power_cable(thing);
    if (cable == NO_ID || is_cut_off(world, thing)) return false;
    return thing->type->bridge ? thing->powered : world->cables.items[cable].powered; // see settle_bridges
}

static void set_powered(World *world, Thing *thing, bool powered) {
    if (thing->powered == powered || thing->power_is_stated) return;
    thing->powered = powered;
    thing_changed(world, thing);
    structure_refresh(world, thing);
}

static void settle_thing(World *world, Thing *thing) { set_powered(world, thing, is_due_power(world, thing)); }

static void account_for(World *world, Thing *thing) {
    set_load(world, thing, load_of(world, thing));
    if (thing->powered != is_due_power(world, thing)) list_push(&world->things.unsettled, thing->index);
}

static void mark_its_networks_due(World *world, const Thing *thing) {
    if (!thing->type->bridge && !(thing->type->traits & TRAIT(GENERATOR))) return;
    mark_due(world, thing_power_cable(thing));
    mark_due(world, thing->power_output);
}

void power_update(World *world, Thing *thing) {
    // Power is lost at the moment of the write, and regained only when it is next settled.
    if (is_cut_off(world, thing)) settle_thing(world, thing);
    account_for(world, thing);
    mark_its_networks_due(world, thing);
    thing_changed(world, thing);
}

void power_disconnect(World *world, Thing *thing) {
    set_load(world, thing, 0);
    mark_its_networks_due(world, thing);
}

void power_set_draw(World *world, Thing *thing, double draw_w) {
    assert(draw_w >= 0 && draw_w <= MAX_DRAW_W);
    if (draw_w == thing->draw_w) return;
    thing->draw_w = draw_w;
    power_update(world, thing);
}

void power_set_offer(World *world, Thing *generator, double offer_w) {
    assert(generator->type->traits & TRAIT(GENERATOR) && offer_w >= 0 && offer_w <= MAX_OFFER_W);
    if (offer_w == generator->offer_w) return;
    generator->offer_w = offer_w;
    mark_due(world, thing_power_cable(generator));
    thing_changed(world, generator);
}

void power_release_stated(World *world, Thing *thing) {
    if (!thing->power_is_stated) return;
    thing->power_is_stated = false;
    account_for(world, thing);
}

// Networks

// Bridges show their input's potential, and pass it on.
static void potential_changed(World *world, const CableNetwork *cable) {
    FOR_EACH_LISTED (bridge, &world->things, &cable->bridges) {
        mark_due(world, bridge->power_output);
        thing_changed(world, bridge);
    }
}

// Bridges show their output's flow.
static void flow_changed(World *world, const CableNetwork *cable) {
    FOR_EACH_LISTED (feeder, &world->things, &cable->feeders)
        if (feeder->type->bridge) thing_changed(world, feeder);
}

static void cable_edited(World *world, uint32_t index) {
    potential_changed(world, &world->cables.items[index]);
    flow_changed(world, &world->cables.items[index]);
    mark_changed(&world->changes, CHANGED_CABLE, index);
    unsettle(world, index);
}

void power_set_supply(World *world, uint32_t cable, double supply_w) {
    world->cables.items[cable].supply_w = supply_w;
    cable_edited(world, cable);
}

void power_set_fault(World *world, uint32_t cable, CableFault fault) {
    world->cables.items[cable].fault = (uint8_t)fault;
    cable_edited(world, cable);
}

// Brings Demand and Powered up to date. `flow_before_w` is the flow that bridges were last told of.
static void decide_powered(World *world, uint32_t index, double flow_before_w) {
    CableNetwork *cable = &world->cables.items[index];
    const bool was_powered = cable->powered;
    cable->demand_w = demand_of(cable);
    cable->powered = !is_short(cable);
    if (!cable->powered && cable->load) notice_shortage(world, index);
    mark_changed(&world->changes, CHANGED_CABLE, index);
    if (cable_flow_w(cable) != flow_before_w) flow_changed(world, cable);
    if (cable->powered == was_powered) return;
    FOR_EACH_LISTED (consumer, &world->things, &cable->consumers) settle_thing(world, consumer);
}

static void settle_unsettled(World *world) {
    IdList *cables = &world->power.unsettled;
    for (uint32_t i = 0; i < cables->count; i++) {
        CableNetwork *cable = &world->cables.items[cables->items[i]];
        cable->unsettled = false;
        decide_powered(world, cables->items[i], cable_flow_w(cable));
    }
    cables->count = 0;
    // A slot that has since been freed has no cable, and so stays unpowered.
    for (uint32_t i = 0; i < world->things.unsettled.count; i++)
        settle_thing(world, thing_at(&world->things, world->things.unsettled.items[i]));
    world->things.unsettled.count = 0;
}

static double offer_of(const World *world, const Thing *feeder) {
    return feeder->type->bridge ? feeder->type->bridge->offer_w(world, feeder) : feeder->offer_w;
}

static void gather_offers_and_draws(World *world, CableNetwork *cable) {
    double offered_w = 0, bridged_w = 0;
    FOR_EACH_LISTED (feeder, &world->things, &cable->feeders) offered_w += offer_of(world, feeder);
    FOR_EACH_LISTED (bridge, &world->things, &cable->bridges) bridged_w += bridge->type->bridge->draw_w(bridge);
    cable->bridged_w = bridged_w;
    offered_w = fmin(offered_w, MAX_OFFER_W); // so that no chain of power controls can reach infinity
    if (offered_w == cable->offered_w) return;
    cable->offered_w = offered_w;
    potential_changed(world, cable);
}

static void check_ratings(World *world, uint32_t index) {
    const CableNetwork *cable = &world->cables.items[index];
    const double flow_w = fmin(cable_potential_w(cable), demand_of(cable));
    const bool blows_fuse = cable->fuse_w > 0 && flow_w > cable->fuse_w;
    const bool burns = cable->rating_w > 0 && flow_w > cable->rating_w;
    if (!blows_fuse && !burns) return;
    power_set_fault(world, index, blows_fuse ? CABLE_FUSE_BLOWN : CABLE_BURNT);
    notice_overload(world, index, flow_w);
}

// The network's own supply is used first, and then each feeder's offer in turn.
static void take_from_feeders(World *world, const CableNetwork *cable) {
    double wanted_j = cable_flow_w(cable) - cable->supply_w;
    FOR_EACH_LISTED (feeder, &world->things, &cable->feeders) {
        if (wanted_j <= 0) break;
        const double given_j = maths_min(wanted_j, offer_of(world, feeder));
        wanted_j -= given_j;
        if (given_j <= 0 || !feeder->type->bridge) continue;
        feeder->type->bridge->give(feeder, given_j);
        mark_its_networks_due(world, feeder);
        thing_changed(world, feeder);
    }
}

// A bridge is powered by any offer at all, and gets `share` of its draw.
static void settle_bridges(World *world, const CableNetwork *cable, double share) {
    FOR_EACH_LISTED (bridge, &world->things, &cable->bridges) {
        set_powered(world, bridge, cable_potential_w(cable) > 0 && !is_cut_off(world, bridge));
        const double received_j = share * bridge->type->bridge->draw_w(bridge);
        if (received_j <= 0) continue;
        bridge->type->bridge->receive(bridge, received_j);
        mark_its_networks_due(world, bridge);
        thing_changed(world, bridge);
    }
}

static void settle_cable(World *world, uint32_t index) {
    CableNetwork *cable = &world->cables.items[index];
    const double flow_before_w = cable_flow_w(cable);
    gather_offers_and_draws(world, cable);
    check_ratings(world, index);
    decide_powered(world, index, flow_before_w);
    take_from_feeders(world, cable);
    settle_bridges(world, cable, cable->demand_w > 0 ? cable_flow_w(cable) / cable->demand_w : 0);
}

void power_settle(World *world) {
    PowerWork *work = &world->power;
    const uint32_t ring = power_find_live_ring(world);
    if (ring != NO_ID) {
        power_set_fault(world, ring, CABLE_BURNT);
        notice_ring(world, ring);
    }
    for (uint32_t index = take_due(work, 0); index != NO_ID; index = take_due(work, index + 1))
        settle_cable(world, index);
    settle_unsettled(world);
}

static void update_changing_draws(World *world) {
    if (world->things.draws_are_current) return;
    FOR_EACH_LISTED (thing, &world->things, &world->things.with_changing_draw) thing->type->update_draw(world, thing);
    world->things.draws_are_current = true;
}

void power_update_draws(World *world) {
    update_changing_draws(world);
    settle_unsettled(world);
}

void power_start(World *world) {
    PowerWork *work = &world->power;
    update_changing_draws(world);
    for (uint32_t index = 0; index < world->things.slots; index++) {
        Thing *thing = thing_at(&world->things, index);
        if (thing->serial && thing->type->update_offer) thing->type->update_offer(world, thing);
    }
    for (int pass = 0; pass < MAX_LOADING_PASSES && work->due_count; pass++)
        for (uint32_t index = take_due(work, 0); index != NO_ID; index = take_due(work, index + 1))
            gather_offers_and_draws(world, &world->cables.items[index]);
    for (uint32_t index = 0; index < world->cables.count; index++) {
        settle_bridges(world, &world->cables.items[index], 0);
        unsettle(world, index);
    }
    settle_unsettled(world);
    for (uint32_t index = 0; index < world->things.slots; index++)
        power_release_stated(world, thing_at(&world->things, index));
}

void power_rebuild(World *world) {
    world->things.unsettled.count = 0;
    for (uint32_t index = 0; index < world->cables.count; index++) {
        world->cables.items[index].load = 0;
        unsettle(world, index);
    }
    for (uint32_t index = 0; index < world->things.slots; index++) {
        Thing *thing = thing_at(&world->things, index);
        thing->load = 0;
        if (thing->serial) account_for(world, thing);
    }
}
