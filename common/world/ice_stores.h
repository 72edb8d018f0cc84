// The ice that lies in cells. It belongs to a place, and so outlives the cell's atmosphere. The ledger counts it as
// having left the world. thermo/ice.h has the rules.
#pragma once

#include "common/world/grid.h"

typedef struct World World;

typedef struct {
    Place place;
    bool is_awake;               // it is in IceStores.awake
    SpeciesSet species;          // those that are not 0; never empty
    double moles[SPECIES_COUNT]; // by the form in which they froze
} IceStore;

typedef struct {
    LIST(IceStore) list;
    IdMap by_place;
    IdList awake; // places whose ice may melt. The rest are listed by sleeping zones, which wake them
} IceStores;

IceStore *ice_store_at(const World *world, Place place); // NULL for none. Good until a store is added or removed
double ice_moles_at(const World *world, Place place);    // takes NO_ID too

void ice_add(World *world, Place place, Species species, double moles);
void ice_store_remove(World *world, IceStore *store);
void ice_wake(World *world, Place place); // does nothing if there is none
void ice_stores_free(IceStores *stores);
