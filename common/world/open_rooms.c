#include "common/world/open_rooms.h"

#include "common/world/world.h"

static const IdList *open_blocks(World *world) {
    OpenRooms *open = &world->open_rooms;
    if (open->is_known && open->geometry_edits == world->geometry_edits) return &open->blocks;
    open->is_known = true;
    open->geometry_edits = world->geometry_edits;
    open->blocks.count = 0;
    for (uint32_t index = 0; index < world->grid.blocks.count; index++) {
        const Block *block = world->grid.blocks.items[index];
        if (block->in_room & ~block->indoors) list_push(&open->blocks, index);
    }
    return &open->blocks;
}

void open_rooms_book_warming(World *world, double gain_j) {
    const IdList *blocks = open_blocks(world);
    Gas gain;
    gain.energy_j = gain_j;
    for (uint32_t i = 0; i < blocks->count; i++) {
        const Block *block = world->grid.blocks.items[blocks->items[i]];
        FOR_EACH_BIT (slot, block->in_room & ~block->present & block_clear_cells(block)) {
            if (block_coord(block, slot).y >= SPACE_HEIGHT) continue;
            book_gas(&world->books, HOLDER_OUTDOORS, holder(HOLDER_ROOM, block->rooms[slot]), VIA_NOTHING, 0, &gain,
                     block_cell_volume_l(block, slot) / CELL_VOLUME_L);
        }
    }
}
