#include "proto/marks.h"

#include <math.h>
#include <string.h>

void marks_of_block(const World *world, const Block *block, Marks *marks) {
    marks->burning = 0;
    marks->icy = block ? block->icy : 0;
    if (!block) return;
    const uint8_t *traits = world->atmospheres.traits;
    const uint64_t filled = block->airtight[MOUNT_CENTRE];
    FOR_EACH_BIT (slot, block->present & ~filled)
        marks->burning |= (uint64_t)((traits[block->atmospheres[slot]] & ATMOSPHERE_BURNING) != 0) << slot;
    if (!filled && !block->icy) return;
    const Place first = grid_find(&world->grid, block->origin);
    FOR_EACH_BIT (slot, filled) {
        const Thing *module = crew_module_at(world, first + (Place)slot);
        if (module && traits[module->atmosphere] & ATMOSPHERE_BURNING) marks->burning |= 1ULL << slot;
    }
    FOR_EACH_BIT (slot, block->icy)
        marks->ice_moles[slot] = (uint32_t)fmin(ceil(ice_moles_at(world, first + (Place)slot)), UINT32_MAX);
}

static uint8_t *write_bitmap(uint8_t *out, uint64_t bits) {
    bits = htole64(bits);
    return mempcpy(out, &bits, sizeof bits);
}

static uint64_t read_bitmap(ByteReader *reader) {
    uint64_t bits = 0;
    const uint8_t *bytes = take_bytes(reader, sizeof bits);
    if (bytes) memcpy(&bits, bytes, sizeof bits);
    return le64toh(bits);
}

uint8_t *write_marks(uint8_t *out, const Marks *marks) {
    out = write_bitmap(write_bitmap(out, marks->burning), marks->icy);
    FOR_EACH_BIT (slot, marks->icy) out = write_whole(out, marks->ice_moles[slot]);
    return out;
}

void read_marks(ByteReader *reader, Marks *marks) {
    marks->burning = read_bitmap(reader);
    marks->icy = read_bitmap(reader);
    FOR_EACH_BIT (slot, marks->icy) marks->ice_moles[slot] = (uint32_t)take_whole(reader, UINT32_MAX);
}
