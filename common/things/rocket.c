#include "common/things/rocket.h"

#include "common/things/structure.h"

static void carry_riders(World *world, Rocket *rocket, int32_t altitude) {
    rocket->altitude = altitude;
    // Every module leaves before any arrives, so that one stacked on another finds its new cell free.
    FOR_EACH_LISTED (rider, &world->things, &rocket->riders) {
        if (rider->type->traits & TRAIT(CABIN)) cabin_unmount(world, rider);
        rider->place = NO_ID;
        network_pieces_changed(world, rider);
        thing_changed(world, rider);
    }
    FOR_EACH_LISTED (rider, &world->things, &rocket->riders) {
        if (rider->type->traits & TRAIT(CABIN)) cabin_mount(world, rider);
    }
}

void rockets_move(World *world) {
    for (uint32_t i = 0; i < world->rockets.count; i++) {
        Rocket *rocket = &world->rockets.items[i];
        if (!rocket_is_in_flight(rocket)) continue;
        mark_changed(&world->changes, CHANGED_ROCKET, i);
        if (rocket->state == ROCKET_LAUNCHING && rocket->altitude >= SPACE_HEIGHT)
            rocket->state = ROCKET_IN_SPACE;
        else if (rocket->state == ROCKET_LAUNCHING)
            carry_riders(world, rocket, rocket->altitude + rocket->speed);
        else if (rocket->altitude == 0)
            rocket->state = ROCKET_ON_LAUNCH_MOUNT;
        else
            carry_riders(world, rocket, rocket->altitude > rocket->speed ? rocket->altitude - rocket->speed : 0);
    }
}
