#include "common/thermo/pipe_contacts.h"

// One piece's part in one of its cells.
typedef struct {
    uint32_t contact;
    double convection;
} Share;
typedef LIST(Share) ShareList;

static void add_piece(World *world, PipeNetwork *network, const Thing *piece, IdMap *by_place, ShareList *shares) {
    const ThermalFactors factors = thing_thermal_factors(world, piece);
    Coord cells[MAX_SHARING_CELLS];
    const unsigned count = fitting_cells(&piece->fitting, thing_coord(world, piece), cells);
    for (unsigned i = 0; i < count; i++) {
        const Place place = grid_make(&world->grid, cells[i]);
        if (id_map_get(by_place, place) == NO_ID) {
            id_map_put(by_place, place, network->contacts.count);
            list_push(&network->contacts, (PipeContact){.place = place});
        }
        const uint32_t index = id_map_get(by_place, place);
        network->contacts.items[index].radiation += factors.radiation / count;
        if (factors.convection == 0) continue;
        network->contacts.items[index].count++;
        list_push(shares, (Share){index, factors.convection / count});
    }
}

// Lays each contact's factors side by side.
static void group_shares(PipeNetwork *network, const ShareList *shares) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < network->contacts.count; i++) {
        PipeContact *contact = &network->contacts.items[i];
        contact->first = first;
        first += contact->count;
        contact->count = 0;
    }
    list_reserve(&network->convections, shares->count + 1);
    network->convections.count = shares->count;
    for (uint32_t i = 0; i < shares->count; i++) {
        PipeContact *contact = &network->contacts.items[shares->items[i].contact];
        network->convections.items[contact->first + contact->count] = shares->items[i].convection;
        contact->count++;
    }
}

PipeNetwork *network_with_contacts(World *world, uint32_t pipe) {
    PipeNetwork *network = &world->pipes.items[pipe];
    if (network->contacts_are_current) return network;
    IdMap by_place = {0};
    ShareList shares = {0};
    network->contacts.count = 0;
    for (uint32_t i = network->fixtures.refs.count; i-- > 0;) {
        const Thing *thing = thing_of(&world->things, network->fixtures.refs.items[i]);
        if (thing && type_is_piece(thing->type)) add_piece(world, network, thing, &by_place, &shares);
    }
    if (network->contacts.count) group_shares(network, &shares);
    list_free(&shares);
    id_map_free(&by_place);
    network->contacts_are_current = true;
    return network;
}

static bool matters_to(const PipeContact *contact, SleeperSet set) {
    return set == SLEEPERS_NETWORK_DAMAGE || pipe_contact_passes_heat(contact);
}

void network_sleep_among_contacts(World *world, Sleeper sleeper) {
    const PipeNetwork *network = network_with_contacts(world, sleeper.number);
    const PipeContact *contacts = network->contacts.items;
    for (uint32_t i = 0; i < network->contacts.count; i++)
        if (matters_to(&contacts[i], sleeper.set) && !place_can_be_watched(world, contacts[i].place)) return;
    for (uint32_t i = 0; i < network->contacts.count; i++)
        if (matters_to(&contacts[i], sleeper.set))
            sleeper_watch_cell(world, sleeper, contacts[i].place, place_coord(&world->grid, contacts[i].place));
    sleeper_sleep(&world->sleepers, sleeper);
}
