#include "common/things/wiring.h"

#include "common/world/names.h"
#include "common/world/world.h"

// Leaves `index` alone if there is no name.
static bool find_cable(const World *world, const char *name, const char *key, uint32_t *index, Error *error) {
    if (!name) return true;
    *index = NO_ID;
    if (strcmp(name, "none") == 0) return true;
    *index = name_find(world, NAMED_CABLE, name, key, error);
    return *index != NO_ID;
}

// A network that is named twice is joined once.
static void join_data(Thing *draft, uint32_t cable) {
    if (cable == NO_ID || thing_is_on_data(draft, cable)) return;
    uint32_t *port = &draft->cable;
    for (int i = 0; *port != NO_ID; i++) port = &draft->more_data[i];
    *port = cable;
}

bool wiring_find(const World *world, const ThingSpec *spec, Thing *draft, Error *error) {
    uint32_t both = 0; // mains
    if (!find_cable(world, spec->cable, "cable", &both, error)) return false;
    if (!type_is_device(spec->type)) return true;

    if (!spec->data[0]) join_data(draft, both);
    for (int port = 0; port < MAX_DATA_PORTS; port++) {
        uint32_t cable = NO_ID;
        if (!find_cable(world, spec->data[port], "data", &cable, error)) return false;
        join_data(draft, cable);
    }
    uint32_t power = both;
    if (!find_cable(world, spec->power, "power", &power, error)) return false;
    draft->power_is_apart = power != draft->cable;
    draft->power_apart = draft->power_is_apart ? power : NO_ID;
    return find_cable(world, spec->power_output, "power_output", &draft->power_output, error);
}
