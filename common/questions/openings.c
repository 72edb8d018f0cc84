// A search outward through open faces, a whole room at a time. Each room is read at most once.
#include "common/questions/openings.h"

enum { MOST_UNNAMED_CELLS = 4096 }; // searched, of the indoor cells that are in no room

typedef struct {
    Grid *grid;
    Openings found;
    IdList rooms, unnamed; // in the order that they were reached
    IdMap reached;
} Flood;

static void reach(Flood *flood, IdList *queue, uint32_t item) {
    const uint64_t key = (uint64_t)item << 1 | (queue == &flood->rooms);
    if (id_map_get(&flood->reached, key) != NO_ID) return;
    id_map_put(&flood->reached, key, 0);
    list_push(queue, item);
}

static bool has_reached_outdoors(const Flood *flood) { return flood->found.to_outdoors.index != NO_ID; }

static void look_out_from(Flood *flood, Place place) {
    const Holder own = holder_of_place(flood->grid, place);
    FOR_EACH_BIT (face, open_faces(flood->grid, place)) {
        const Place next = place_step(flood->grid, place, (Face)face);
        const Holder beyond = next == NO_ID ? HOLDER_OUTDOORS : holder_of_place(flood->grid, next);
        if (beyond == own && own != HOLDER_INDOORS) continue;
        if (flood->found.first.index == NO_ID) flood->found.first = via_face(flood->grid, place, (Face)face);
        if (beyond == HOLDER_OUTDOORS) {
            flood->found.to_outdoors = via_face(flood->grid, place, (Face)face);
            flood->found.last_room = own;
            return;
        }
        if (holder_kind(beyond) == HOLDER_ROOM)
            reach(flood, &flood->rooms, holder_index(beyond));
        else if (flood->unnamed.count < MOST_UNNAMED_CELLS)
            reach(flood, &flood->unnamed, next);
    }
}

static bool is_known_to_open_only_inward(const World *world, Place place) {
    const AtmosphereId cell = place_atmosphere(&world->grid, place);
    return cell != NO_ID && run_simulation(world) && !(world->cells[cell].flags & (CELL_BOUNDARY | CELL_STALE));
}

Openings find_openings(World *world, uint32_t room) {
    Flood flood = {.grid = &world->grid, .found = {VIA_NOTHING, VIA_NOTHING, HOLDER_OUTDOORS}};
    reach(&flood, &flood.rooms, room);
    uint32_t rooms_read = 0, unnamed_read = 0;
    while (!has_reached_outdoors(&flood)) {
        if (unnamed_read < flood.unnamed.count) {
            look_out_from(&flood, flood.unnamed.items[unnamed_read++]);
            continue;
        }
        if (rooms_read == flood.rooms.count) break;
        const Room *next = &world->rooms.items[flood.rooms.items[rooms_read++]];
        for (uint32_t i = 0; i < next->count && !has_reached_outdoors(&flood); i++)
            if (!is_known_to_open_only_inward(world, next->places[i])) look_out_from(&flood, next->places[i]);
    }
    list_free(&flood.rooms);
    list_free(&flood.unnamed);
    id_map_free(&flood.reached);
    return flood.found;
}
