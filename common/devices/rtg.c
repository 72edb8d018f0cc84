// Offers the same power for ever.
#include "common/devices/device.h"
#include "common/things/power.h"

#define OFFER_W 4000.0

static void update_offer(World *world, Thing *rtg) {
    power_set_offer(world, rtg, thing_is_finished(rtg) ? OFFER_W : 0);
}

static void tick(World *world, Thing *rtg) {
    update_offer(world, rtg);
    idle_pool_slot(&world->things, rtg->pool_slot);
}

const ThingType rtg_type = {
    DEVICE("rtg", "StructureRTG"), .traits = TRAIT(GENERATOR), .ports = {DATA_PORT}, .tick = tick,
    .update_offer = update_offer,
};
