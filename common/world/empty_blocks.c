// Releasing marks the blocks that are referred to, then looks at every block, so no code that empties a block has to
// say so. What refers to a block by its index:
//
//   cells, rooms, structures   Their blocks are not empty. Nor is one with ice.
//   things                     The block where each stands is kept. That covers Thing.place, and lets the publisher
//                              find a sensor from the index of a changed block.
//   networks                   So is the block of each cell that a piece touches.
//   booked flows               The block of each face that gas passed is kept, as `why` names the face.
//   the cached enclosure       It is dropped.
//   readers of the change logs They need no notice. A block was logged when it was emptied, and its successor is when
//                              it is filled. One that keeps a copy by position must compare origins.
#include "common/world/empty_blocks.h"

#include "common/world/indoors.h"

enum { FEWEST_BLOCKS_BETWEEN_RELEASES = 1024 };

static void keep(const Grid *grid, Place place) {
    if (place != NO_ID) place_block(grid, place)->is_referred_to = true;
}

static void keep_faces(const Grid *grid, const FlowList *flows) {
    for (uint32_t i = 0; i < flows->count; i++)
        if (via_is_mount(flows->items[i].via)) keep(grid, mount_place(flows->items[i].via.index));
}

void empty_blocks_release(World *world) {
    assert(!world->ticking && !world->loading);
    Grid *grid = &world->grid;
    indoors_forget_enclosure(world);
    for (uint32_t i = 0; i < world->things.slots; i++) {
        const Thing *thing = thing_at(&world->things, i);
        if (thing->serial)
            keep(grid, thing->place != NO_ID ? thing->place : grid_find(grid, thing_coord(world, thing)));
    }
    for (uint32_t pipe = 0; pipe < world->pipes.count; pipe++) {
        const PipeNetwork *network = &world->pipes.items[pipe];
        for (uint32_t i = 0; network->contacts_are_current && i < network->contacts.count; i++)
            keep(grid, network->contacts.items[i].place);
    }
    keep_faces(grid, &world->books.flows);
    keep_faces(grid, &world->books.last_tick_flows);
    // Backwards, so that the lowest indexes are reused first.
    for (uint32_t index = grid->blocks.count; index-- > 0;) {
        Block *block = grid->blocks.items[index];
        if (!block->is_released && !block->is_referred_to && block_is_empty(block)) grid_release(grid, index);
        block->is_referred_to = false;
    }
    // In proportion to the work just done, so that each block made pays for a constant share of the next search.
    const uint32_t work =
        grid->blocks.count + world->things.slots + world->books.flows.count + world->books.last_tick_flows.count;
    grid->release_at = grid_live_count(grid) + FEWEST_BLOCKS_BETWEEN_RELEASES + work / 4;
}

uint32_t blocks_holding_count(World *world) {
    Grid *grid = &world->grid;
    for (ChangeKind kind = CHANGED_GAS; kind <= CHANGED_GEOMETRY; kind++) {
        const IdList changed = world_take_changes(world, READER_BLOCK_COUNT, kind);
        for (uint32_t i = 0; i < changed.count; i++) {
            Block *block = grid->blocks.items[changed.items[i]];
            grid->holding_count -= block->is_counted;
            block->is_counted = !block_is_empty(block);
            grid->holding_count += block->is_counted;
        }
    }
    return grid->holding_count;
}

bool blocks_check_limit(World *world, uint32_t more_blocks, const char *key, Error *error) {
    if (grid_live_count(&world->grid) + more_blocks <= MAX_BLOCKS) return true;
    // Loading logs no changes. Its count, with any empty blocks, depends on the file alone.
    if (!world->loading && blocks_holding_count(world) + more_blocks <= MAX_BLOCKS) return true;
    return failure_at_key(error, ERROR_LIMIT, key, "a world can reach into at most %d blocks of 4 x 4 x 4 cells",
                          MAX_BLOCKS);
}
